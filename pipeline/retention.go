package pipeline

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/riverqueue/river"
)

// One job forgets no more, so that it ends within its minute, and alerts get their turn.
const sessionsPerForgetting = 1000

// applyRetention forgets the sessions that have outlived retention.days. If
// they are many, it snoozes its job and goes on in a moment.
func (p *Pipeline) applyRetention(ctx context.Context) error {
	days := p.settings.Retention.Days
	if days == 0 {
		return nil
	}
	keys, err := p.store.ActiveBefore(ctx, time.Now().AddDate(0, 0, -days))
	if err != nil {
		return fmt.Errorf("find the sessions past retention.days: %w", err)
	}
	if len(keys) == 0 {
		return nil
	}
	batch := keys[:min(len(keys), sessionsPerForgetting)]
	_, err = p.store.Forget(ctx, batch)
	if err = errors.Join(err, RemoveForgottenTraces(ctx, p.store, p.settings)); err != nil || len(batch) == len(keys) {
		return err
	}
	return river.JobSnooze(time.Second)
}
