package doctor

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/vitals/vitals/cmd/internal/hosts"
	"github.com/vitals/vitals/cmd/internal/terminal"
	"github.com/vitals/vitals/internal/config"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/pipeline/formats"
)

const (
	// A log that was last read before this may be gone, and no scan would clear its warning.
	unknownTypeDays = 30
	maxTypesShown   = 5
)

// checkFormats warns of the records that scans have passed over for their type.
func checkFormats(ctx context.Context, settings *config.Settings, stored hosts.Check) hosts.Check {
	const name = "formats"
	if stored.Status != hosts.OK {
		return hosts.Skip(name, "what scans found is in the store, which wasn't read")
	}
	s, err := store.OpenExisting(ctx, hosts.StoreLocation(settings))
	if err != nil {
		return hosts.Skip(name, err.Error())
	}
	defer s.Close()
	types, err := s.UnknownTypes(ctx, formats.Version, time.Now().AddDate(0, 0, -unknownTypeDays))
	if err != nil {
		return hosts.Skip(name, err.Error())
	}
	if len(types) == 0 {
		return hosts.Pass(name, fmt.Sprintf("no scan of the last %d days met a record of an unknown type", unknownTypeDays))
	}

	var shown []string
	for _, u := range types[:min(len(types), maxTypesShown)] {
		shown = append(shown, fmt.Sprintf("%s %q (%s)", u.Format, u.Type, terminal.Count(u.Records, "record")))
	}
	if more := len(types) - len(shown); more > 0 {
		shown = append(shown, fmt.Sprintf("and %d more", more))
	}
	return hosts.Warn(name, "scans passed over unknown types: "+strings.Join(shown, ", "),
		"the agent's format may have changed, and scores may miss something; upgrade vitals")
}
