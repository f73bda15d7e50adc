package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/vitals/vitals/pipeline"
)

// watch runs the first round as a plain scan does, and later ones quietly. A
// failure is tried again, and an outage is told of when it begins and ends.
func (a *app) watch(ctx context.Context, p *pipeline.Pipeline, in pipeline.Input, first, later func() error) error {
	a.said = map[string]bool{}
	round, isOut := first, false
	err := p.Watch(ctx, in, func() bool {
		err := errors.Join(round(), a.stdout.Flush())
		wentWell := err == nil || errors.Is(err, errReported)
		switch {
		case ctx.Err() != nil:
			return true
		case !wentWell && !isOut:
			a.warnAgain(fmt.Sprintf("%v\nThe watch keeps trying.", err))
		case wentWell && isOut:
			a.warnAgain("the watch has caught up")
		}
		a.warn("watching for changes; Ctrl-C stops")
		round, isOut = later, !wentWell
		return wentWell
	})
	if errors.Is(err, pipeline.ErrNotWatchable) {
		return usageError{err}
	}
	return err
}

// warnAgain gives a warning that a watch may have given before.
func (a *app) warnAgain(text string) {
	a.warning.Lock()
	delete(a.said, text)
	a.warning.Unlock()
	a.warn("%s", text)
}

// follower returns a watch's later round, which prints the sessions that it has scored.
func (a *app) follower(ctx context.Context, p *pipeline.Pipeline, in pipeline.Input) func() error {
	const judgeEvery = 5 * time.Minute // as a worker does
	judgedAt := time.Now()
	return func() error {
		var keys []string
		in.OnStored = func(key string) { keys = append(keys, key) }
		in.ChangedOnly, in.OnProgress = true, nil
		if _, err := p.Scan(ctx, in); err != nil {
			return err
		}
		sessions, err := a.store.SessionsByKey(ctx, keys)
		if a.json && err == nil {
			err = printEach(a, sessions)
		} else {
			a.out.Followed(sessions)
		}
		if err != nil || time.Since(judgedAt) < judgeEvery {
			return err
		}
		judgedAt = time.Now()
		return errors.Join(a.judgeIdle(ctx, p), a.traceIdle(ctx, p))
	}
}
