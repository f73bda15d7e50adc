package web

import (
	"context"
	"log/slog"
	"maps"
	"net/url"
	"slices"
	"sync"
	"time"
)

const (
	// LargeStore is the number of sessions below which every report is made anew.
	LargeStore = 5000
	maxReports = 64
	// A report rests this many times as long as it took, which bounds its share of a core.
	restFactor    = 10
	reportTimeout = time.Minute
)

type reports struct {
	sync.Mutex
	byKey map[string]*report
	// One report is made at a time: each uses the cores, and tens of megabytes.
	turn sync.Mutex
	log  *slog.Logger
}

type report struct {
	value          any
	err            error
	madeAt, usedAt time.Time
	took           time.Duration
	making         chan struct{} // closed when it is made, and nil at rest
}

// Recent returns what build, such as Backend.Trend, gives for the parameters.
// On a large store it answers at once with the last result, says when that was
// made, and makes the next one meanwhile. asOf is zero for a result made just now.
// name tells one build from another. Callers must not change the result.
func Recent[T any](ctx context.Context, b *Backend, name string, params url.Values, build func(context.Context, url.Values) (T, error)) (value T, asOf time.Time, err error) {
	if count, err := b.Store.Count(ctx); err != nil {
		return value, asOf, err
	} else if count < LargeStore {
		value, err = build(ctx, params)
		return value, asOf, err
	}
	params = maps.Clone(params)
	last, err := b.reports.get(ctx, name+"?"+params.Encode(), func(ctx context.Context) (any, error) { return build(ctx, params) })
	value, _ = last.value.(T)
	return value, last.madeAt, err
}

func (all *reports) get(ctx context.Context, key string, build func(context.Context) (any, error)) (report, error) {
	all.Lock()
	r := all.entry(key)
	if r.usedAt = time.Now(); r.making == nil && time.Since(r.madeAt) > restFactor*r.took {
		r.making = make(chan struct{})
		go all.remake(context.WithoutCancel(ctx), r, build)
	}
	last := *r
	all.Unlock()
	if last.value != nil {
		return last, nil
	}

	select {
	case <-last.making:
	case <-ctx.Done():
		return report{}, ctx.Err()
	}
	all.Lock()
	defer all.Unlock()
	return report{value: r.value}, r.err
}

func (all *reports) remake(ctx context.Context, r *report, build func(context.Context) (any, error)) {
	all.turn.Lock()
	defer all.turn.Unlock()
	ctx, cancel := context.WithTimeout(ctx, reportTimeout)
	defer cancel()
	started := time.Now()
	var value any
	err := Contained(func() (err error) {
		value, err = build(ctx)
		return err
	})

	all.Lock()
	defer all.Unlock()
	if r.err = err; err == nil {
		r.value, r.madeAt, r.took = value, started, time.Since(started)
	} else if r.value != nil { // so nobody waits for this error
		all.log.Warn("can't renew a report", "error", err)
	}
	close(r.making)
	r.making = nil
}

func (all *reports) entry(key string) *report {
	if all.byKey[key] != nil {
		return all.byKey[key]
	}
	if all.byKey == nil {
		all.byKey = map[string]*report{}
	} else if len(all.byKey) == maxReports {
		delete(all.byKey, slices.MinFunc(slices.Collect(maps.Keys(all.byKey)), func(a, b string) int { return all.byKey[a].usedAt.Compare(all.byKey[b].usedAt) }))
	}
	all.byKey[key] = &report{}
	return all.byKey[key]
}
