package nudge

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/gofrs/flock"

	"github.com/vitals/vitals/internal/atomicfile"
)

const (
	folder   = "nudges"
	keptFor  = 30 * 24 * time.Hour
	lockWait = 500 * time.Millisecond
)

// A state is one session's nudges. It holds ids, and no text.
type state struct {
	Waiting *incident `json:"waiting"`
	// Told has the events of the incidents that the agent was told of.
	Told      []string  `json:"told"`
	Given     int       `json:"given"`
	LastGiven time.Time `json:"last_given"`
}

type incident struct {
	Signal string   `json:"signal"`
	Events []string `json:"events"`
}

func statePath(root, agent, sessionID string) string {
	sum := sha256.Sum256([]byte(agent + "\x00" + sessionID))
	return filepath.Join(root, folder, fmt.Sprintf("%x.json", sum[:16]))
}

// read returns an empty state for one that is missing or damaged.
func read(path string) *state {
	var st state
	if data, err := os.ReadFile(path); err != nil || json.Unmarshal(data, &st) != nil {
		return &state{}
	}
	return &st
}

func update(path string, change func(*state)) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	lock := flock.New(filepath.Join(filepath.Dir(path), "lock"))
	defer lock.Close()
	if _, err := lock.TryLockContext(ctx, time.Millisecond); err != nil {
		return fmt.Errorf("lock the nudges: %w", err)
	}
	st := read(path)
	change(st)
	data, err := json.Marshal(st)
	if err != nil {
		return err
	}
	return atomicfile.Write(path, data)
}

// prune removes the states of sessions that are long over.
func prune(root string) {
	entries, _ := os.ReadDir(filepath.Join(root, folder)) // or the next time
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && filepath.Ext(entry.Name()) == ".json" && time.Since(info.ModTime()) > keptFor {
			_ = os.Remove(filepath.Join(root, folder, entry.Name()))
		}
	}
}
