package trends

import (
	"context"
	"time"

	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/scoring"
)

const (
	baselineWindows = 7
	// A gate looks once, at 95%. A watch looks hundreds of times a day, and each
	// look is another chance of a false alarm.
	watchCertainty = 0.99
	// A session that is still going on has a score that it may not keep.
	settlingTime = 15 * time.Minute
)

// A Watch looks, again and again, whether the mean score in the last Window is
// more than Drop points under that of the seven windows before.
type Watch struct {
	Window time.Duration
	Drop   float64
}

// A Look is what a watch found at one moment.
type Look struct {
	*Comparison
	// Split is where the baseline ends and the candidate begins.
	Split        time.Time
	IsRegression bool
	// OverAfter is how long after it was last seen a regression counts as over.
	OverAfter time.Duration
}

// Look compares the stored sessions by the rules alone.
func (w Watch) Look(ctx context.Context, s *store.Store, weights scoring.Weights, now time.Time) (*Look, error) {
	until := now.Add(-settlingTime)
	split := until.Add(-w.Window)
	since := split.Add(-baselineWindows * w.Window)
	var baseline, recent Side
	if err := baseline.AddStored(ctx, s, store.Filter{Since: since, Until: split}, weights); err != nil {
		return nil, err
	}
	if err := recent.AddStored(ctx, s, store.Filter{Since: split, Until: until}, weights); err != nil {
		return nil, err
	}
	return &Look{Compare(baseline, recent), split, w.isRegression(baseline.scores, recent.scores), w.overAfter(baseline.scores, recent.scores)}, nil
}

func (w Watch) isRegression(baseline, recent moments) bool {
	return min(baseline.n, recent.n) >= SmallSample && recent.mean() < baseline.mean()-w.Drop &&
		difference(baseline, recent, watchCertainty).High < -w.Drop
}

// overAfter is long unless the drop is ruled out, so that a regression which
// wavers about the limit, or spans an idle weekend, stays one incident.
func (w Watch) overAfter(baseline, recent moments) time.Duration {
	if min(baseline.n, recent.n) >= SmallSample && difference(baseline, recent, watchCertainty).Low > -w.Drop {
		return w.Window
	}
	return baselineWindows * w.Window
}
