package server

import (
	"fmt"
	"log/slog"
	"slices"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/google/go-cmp/cmp"

	"github.com/vitals/vitals/cmd/internal/server/web"
	"github.com/vitals/vitals/internal/config"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/internal/testenv/expect"
	"github.com/vitals/vitals/pipeline"
)

// The tests of cmd/vitals check each answer against the same file.
func TestTheSpecificationHasTheRoutesAndTheirRoles(t *testing.T) {
	spec, err := openapi3.NewLoader().LoadFromData(specification)
	expect.NoError(t, err)
	expect.NoError(t, spec.Validate(t.Context()))
	var described, served []string
	for path, item := range spec.Paths.Map() {
		for method, operation := range item.Operations() {
			role, _ := operation.Extensions["x-role"].(string)
			isOpen := operation.Security != nil && len(*operation.Security) == 0
			described = append(described, fmt.Sprint(method, " ", path, " ", role, " ", isOpen))
		}
	}

	root := testenv.SQLite(t).Root
	settings, err := config.Load(func(name string) string { return map[string]string{"VITALS_HOME": root}[name] })
	expect.NoError(t, err)
	s, err := store.Open(t.Context(), store.Location{Dir: root})
	expect.NoError(t, err)
	defer s.Close()
	p, err := pipeline.New(s, settings)
	expect.NoError(t, err)
	backend, err := web.NewBackend(s, p, settings, slog.New(slog.DiscardHandler))
	expect.NoError(t, err)
	for _, r := range routes(backend) {
		served = append(served, fmt.Sprint(r.method, " ", r.path, " ", r.role, " ", r.role == anybody))
	}

	slices.Sort(described)
	slices.Sort(served)
	if diff := cmp.Diff(served, described); diff != "" {
		t.Errorf("(-served +described)\n%s", diff)
	}
}
