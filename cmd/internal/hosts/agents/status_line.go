package agents

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/vitals/vitals/cmd/internal/hosts"
	"github.com/vitals/vitals/cmd/internal/terminal"
	"github.com/vitals/vitals/internal/store"
)

// statusLine prints the stored score. It reads no log, and logs no failure,
// since it runs all the time.
func (a *agent) statusLine(ctx context.Context, call hosts.Call, sessionID string) error {
	ctx, cancel := context.WithTimeout(ctx, eventTimeout*time.Second)
	defer cancel()
	line := "vitals: no score yet"
	switch found, err := call.Stored(ctx, a.name, sessionID); {
	case errors.Is(err, store.ErrNoStore), errors.Is(err, store.ErrNotFound):
	case err != nil:
		line = "vitals: run \"vitals doctor\""
	case found.Score != nil:
		line = fmt.Sprintf("vitals %.1f %s", *found.Score, found.Band)
		if len(found.Findings) > 0 && !found.Findings[0].Weak && found.Findings[0].Points > 0 {
			line += " · " + found.Findings[0].Summary
		}
	}
	_, err := fmt.Fprintln(call.Stdout, terminal.Clean(line))
	return err
}
