package pipeline

import "context"

// RequestJudge queues one session for the judge, and doesn't wait. It returns nil
// where a job was queued. Where the judge has read this revision, or can't be
// called, it returns that run.
func (p *Pipeline) RequestJudge(ctx context.Context, key string, force bool) (*Judgement, error) {
	t, err := p.store.Transcript(ctx, key)
	if err != nil {
		return nil, err
	}
	if unavailable := p.CheckJudge(); unavailable != nil || p.isJudged(t) && !force {
		j, err := p.judgement(ctx, key, 0, force, unavailable)
		return &j, err
	}
	_, err = p.enqueueBatch(ctx, Batch{Keys: []string{key}, Force: force})
	return nil, err
}
