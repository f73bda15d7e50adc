package pipeline

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/pipeline/internal/deep"
	"github.com/vitals/vitals/scoring/judge"
)

// Sample picks up to n of the sessions that f selects and this judge hasn't read.
// It favours doubtful ones, and stores nothing until the batch is judged.
func (p *Pipeline) Sample(ctx context.Context, f store.Filter, n int) (Batch, error) {
	return p.sample(ctx, f, n, time.Now())
}

func (p *Pipeline) sample(ctx context.Context, f store.Filter, n int, failedSince time.Time) (Batch, error) {
	candidates, err := p.store.Candidates(ctx, f, p.judge.Version(), failedSince)
	draw := deep.Sample(candidates, n, rand.New(rand.NewPCG(rand.Uint64(), rand.Uint64())))
	return Batch{Keys: draw.Picked, draw: draw}, err
}

// SampleIdle picks a batch for the background, among the sessions that have
// rested. It fails where judge.auto can't run, and is empty while the budget is
// used up or an earlier batch waits for its retries.
func (p *Pipeline) SampleIdle(ctx context.Context) (Batch, error) {
	batch := Batch{auto: true}
	if err := p.judge.Check(true); err != nil {
		return batch, err
	}
	spent, err := p.store.SpentToday(ctx)
	if err != nil {
		return batch, err
	}
	c := p.settings.Judge
	affordable := p.affordable(spent)
	if waiting, err := p.queue.Unfinished(ctx, autoJudgeQueue); len(waiting) > 0 || err != nil || affordable <= 0 {
		return batch, err
	}
	const retryFailedAfter = 24 * time.Hour
	now := time.Now()
	batch, err = p.sample(ctx, store.Filter{Until: now.Add(-c.Idle)}, min(c.AutoSample, affordable), now.Add(-retryFailedAfter))
	batch.auto = true
	return batch, err
}

// affordable is how many calls of the largest size today's budget still covers.
func (p *Pipeline) affordable(spent store.Spend) int {
	c := p.settings.Judge
	return min(c.DailyCalls-spent.Calls, (c.DailyTokens-spent.Tokens)/(c.InputTokens+c.AnswerTokens))
}

// Preview returns the bounded transcript of a stored session, and the exact
// body of the request. It sends nothing.
func (p *Pipeline) Preview(ctx context.Context, key string) (*judge.Request, []byte, error) {
	t, err := p.store.Transcript(ctx, key)
	if err != nil {
		return nil, nil, err
	}
	request, err := p.judge.Request(t.Session)
	if err != nil {
		return nil, nil, err
	}
	body, err := p.judge.Preview(ctx, request)
	return request, body, err
}

// Estimate returns how many sessions of a batch and its due backlog need a call,
// and about how many tokens their prompts have.
func (p *Pipeline) Estimate(ctx context.Context, batch Batch) (sessions, tokens int, err error) {
	forced := map[string]bool{}
	for _, key := range batch.Keys {
		forced[key] = batch.Force
	}
	for _, job := range batch.due() {
		forced[job.Session] = job.Force
	}
	for key, force := range forced {
		t, err := p.store.Transcript(ctx, key)
		if errors.Is(err, store.ErrNotFound) || err == nil && p.isJudged(t) && !force {
			continue
		} else if err != nil {
			return 0, 0, err
		}
		request, err := p.judge.Request(t.Session)
		if err != nil {
			return 0, 0, err
		}
		sessions, tokens = sessions+1, tokens+request.Tokens
	}
	return sessions, tokens, nil
}
