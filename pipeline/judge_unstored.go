package pipeline

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/pipeline/internal/deep"
	"github.com/vitals/vitals/scoring/judge"
	"github.com/vitals/vitals/scoring/redact"
)

// JudgeUnstored judges sessions that aren't in the store, for measuring a judge.
// Consent and the budget hold as ever, and only the spending is stored. It
// returns a run for each session.
func (p *Pipeline) JudgeUnstored(ctx context.Context, sessions []*redact.Session) ([]scored.Run, error) {
	withdraw, err := p.store.Announce(ctx, p.queue.ID())
	if err != nil {
		return nil, err
	}
	defer withdraw()

	runs := make([]scored.Run, len(sessions))
	var group errgroup.Group
	group.SetLimit(p.settings.Judge.Concurrency)
	for i, s := range sessions {
		group.Go(func() error {
			runs[i] = p.judgeWithRetries(ctx, &store.Transcript{Session: s})
			return ctx.Err()
		})
	}
	return runs, group.Wait()
}

func (p *Pipeline) judgeWithRetries(ctx context.Context, t *store.Transcript) scored.Run {
	if deadline := p.health.deadline(); !deadline.IsZero() && time.Now().After(deadline) {
		return p.judge.RunOf(judge.Outcome{}, &deep.Unavailable{Reason: "endpoint_down", Cause: errors.New("the endpoint was failing")})
	}
	for tries := 1; ; tries++ {
		var outcome judge.Outcome
		started := time.Now()
		_, err := p.ask(ctx, t, false, &outcome)
		p.health.note(started, outcome, err)

		delay := deep.RetryDelay(err, tries)
		if delay == 0 || time.Now().Add(delay).After(p.health.horizon()) {
			return p.judge.RunOf(outcome, err)
		}
		select {
		case <-ctx.Done():
			return p.judge.RunOf(outcome, err)
		case <-time.After(delay):
		}
	}
}

// EstimateUnstored returns about how many tokens the sessions' prompts have.
func (p *Pipeline) EstimateUnstored(sessions []*redact.Session) (tokens int, err error) {
	for _, s := range sessions {
		request, err := p.judge.Request(s)
		if err != nil {
			return 0, err
		}
		tokens += request.Tokens
	}
	return tokens, nil
}
