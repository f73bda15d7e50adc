package pipeline

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/scoring/judge"
)

// JudgeNow tries once to have one stored session judged, unless this judge has
// read it. It is for an endpoint that is only lent to this process, and so
// passes the queue by: no other session goes there, and no job is left for
// another endpoint.
func (p *Pipeline) JudgeNow(ctx context.Context, key string) error {
	t, err := p.store.Transcript(ctx, key)
	if err != nil || p.isJudged(t) {
		return err
	}
	withdraw, err := p.store.Announce(ctx, p.queue.ID())
	if err != nil {
		return err
	}
	defer withdraw()

	var outcome judge.Outcome
	of, failure := p.ask(ctx, t, false, &outcome)
	run := p.judge.RunOf(outcome, failure)
	run.Tries = min(outcome.Calls, 1)
	ctx = context.WithoutCancel(ctx) // what has been paid for is saved, also on the way out
	err = p.store.InTx(ctx, func(tx *sql.Tx) error { return p.store.SaveDeepRun(ctx, tx, of, run) })
	if err == nil && run.Mode != scored.DeepSuccess {
		return fmt.Errorf("%s: %s", run.Mode, *run.Cause)
	}
	return err
}
