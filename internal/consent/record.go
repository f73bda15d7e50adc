// Package consent keeps what the user has allowed to leave this machine, and
// a log of each decision. It is consent and audit, not a sandbox: whoever can
// write the state root can change it.
package consent

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
)

const recordFile = "consent.json"

// A Grant allows one capability for one destination.
type Grant struct {
	Capability  string    `json:"capability"`
	Destination string    `json:"destination"`
	Terms       string    `json:"terms"`
	GrantedAt   time.Time `json:"granted_at"`
}

// A Record is the set of grants.
type Record struct {
	Grants []Grant `json:"grants"`
	// Hash is a digest of the grants, which shows damage and careless edits.
	Hash      string    `json:"hash"`
	ChangedAt time.Time `json:"changed_at"`
}

func (r *Record) hash() string {
	var parts []any
	for _, g := range r.Grants {
		parts = append(parts, g.Capability, g.Destination, g.Terms)
	}
	return digest(parts...)
}

// Load reads the record in the state root. With an error, the record is empty:
// what can't be read allows nothing.
func Load(root string) (Record, error) {
	path := filepath.Join(root, recordFile)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Record{}, nil
	} else if err != nil {
		return Record{}, fmt.Errorf("the consent record can't be read, so nothing is granted: %w", err)
	}
	var r Record
	if json.Unmarshal(data, &r) != nil || r.Hash != r.hash() {
		return Record{}, fmt.Errorf("the consent record %s is damaged, so nothing is granted; grant again to replace it", path)
	}
	return r, nil
}

// Allows reports whether the need is granted on today's terms.
func (r Record) Allows(need Need) bool {
	return slices.Contains(All(), need.Capability) && need.Destination != "" && slices.ContainsFunc(r.Grants, func(g Grant) bool {
		return g.Capability == need.Name && g.Destination == need.Destination && g.Terms == need.Terms
	})
}

// Difference says how a need that isn't allowed differs from what was granted
// before, or returns "".
func (r Record) Difference(need Need) string {
	difference := ""
	for _, g := range r.Grants {
		switch {
		case g.Capability != need.Name:
		case g.Destination == need.Destination && g.Terms != need.Terms:
			return fmt.Sprintf("it was granted as %q, and this version needs %q", g.Terms, need.Terms)
		case g.Destination != need.Destination:
			difference = fmt.Sprintf("it was granted for %s, and the destination is now %s", g.Destination, need.Destination)
		}
	}
	return difference
}

// Check is the gate: it returns nil, or says what is missing and how to grant
// it. It reads the record each time, so that a revocation holds at once.
func Check(root string, need Need) error {
	r, err := Load(root)
	if err != nil || r.Allows(need) {
		return err
	}
	problem := fmt.Sprintf("there is no consent to %s for %s", need.Name, need.Destination)
	if difference := r.Difference(need); difference != "" {
		problem += " (" + difference + ")"
	}
	arguments := need.Name
	if need.Named {
		arguments += " --for " + need.Destination
	}
	return fmt.Errorf("%s; run \"vitals consent grant %s\"", problem, arguments)
}
