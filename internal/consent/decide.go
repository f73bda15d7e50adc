package consent

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/gofrs/flock"

	"github.com/vitals/vitals/internal/atomicfile"
)

const logFile = "consent.log"

// An Action is what a decision did.
type Action string

// The actions.
const (
	Granted Action = "granted"
	Revoked Action = "revoked" // for every destination
	// Declined is a person's no, and Denied a request that nobody was there to answer.
	Declined Action = "declined"
	Denied   Action = "denied"
)

// A Decision is one line of the log.
type Decision struct {
	At          time.Time `json:"at"`
	Action      Action    `json:"action"`
	Capability  string    `json:"capability"`
	Destination string    `json:"destination"`
	// How says where the decision was made, such as "prompt" or "--yes".
	How string `json:"how"`
	// Hash is that of the granted set afterwards.
	Hash string `json:"hash"`
}

// Decide logs a decision and applies it to the record.
func Decide(root string, action Action, need Need, how string) error {
	if err := os.MkdirAll(root, 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(root, "consent.lock"))
	if err := lock.Lock(); err != nil {
		return fmt.Errorf("lock the consent record: %w", err)
	}
	defer lock.Close()

	now := time.Now().UTC().Truncate(time.Second)
	r, _ := Load(root) // a damaged record granted nothing, and is replaced
	changes := action == Granted || action == Revoked
	r.Grants = slices.DeleteFunc(r.Grants, func(g Grant) bool {
		return changes && g.Capability == need.Name && (action == Revoked || g.Destination == need.Destination)
	})
	if action == Granted {
		r.Grants = append(r.Grants, Grant{need.Name, need.Destination, need.Terms, now})
	}
	r.Hash, r.ChangedAt = r.hash(), now

	// No grant is made without its line in the log. A revocation holds even so.
	logErr := appendToLog(root, Decision{now, action, need.Name, need.Destination, how, r.Hash})
	if !changes || logErr != nil && action == Granted {
		return logErr
	}
	data, err := json.Marshal(r, jsontext.WithIndent("  "))
	if err != nil {
		return err
	}
	path := filepath.Join(root, recordFile)
	err = atomicfile.Write(path, append(data, '\n'))
	if err != nil && action == Revoked && os.Remove(path) == nil { // which a full disk still allows
		return fmt.Errorf("%w; the whole record was removed instead, so nothing is granted", err)
	}
	return cmp.Or(err, logErr)
}

func appendToLog(root string, d Decision) error {
	line, err := json.Marshal(d)
	if err != nil {
		return err
	}
	path := filepath.Join(root, logFile)
	log, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if len(log) > 0 && log[len(log)-1] != '\n' {
		log = append(log, '\n')
	}
	return atomicfile.Write(path, append(append(log, line...), '\n'))
}

// Log returns the decisions, the oldest first, and the number of lines that
// couldn't be read.
func Log(root string) (decisions []Decision, damaged int, err error) {
	data, err := os.ReadFile(filepath.Join(root, logFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, 0, err
	}
	for line := range bytes.Lines(data) {
		var d Decision
		if json.Unmarshal(line, &d) == nil {
			decisions = append(decisions, d)
		} else if len(bytes.TrimSpace(line)) > 0 {
			damaged++
		}
	}
	return decisions, damaged, nil
}
