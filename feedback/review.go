package feedback

import (
	"context"
	"slices"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/scoring"
)

// People can tell how a session went only if they remember it.
const recentSessions = 1000

// ToReview returns up to n recent sessions that nobody has rated, in the order
// of what a rating would teach.
func (d *Desk) ToReview(ctx context.Context, f store.Filter, n int) ([]scored.Session, error) {
	opinions, err := d.store.Opinions(ctx, f)
	if err != nil {
		return nil, err
	}
	taught := map[string]float64{} // ratings so far, by signal
	rulesBand, rated := map[string]scoring.Band{}, map[string]bool{}
	for _, o := range opinions {
		rulesBand[o.Key] = o.Band
		for _, r := range o.Ratings {
			rated[o.Key] = rated[o.Key] || r.Revision == o.Revision
			learn(taught, r.Shown)
		}
	}
	open, err := d.store.Sessions(ctx, store.Query{Filter: f, Limit: recentSessions + len(rated)})
	if err != nil {
		return nil, err
	}
	open = slices.DeleteFunc(open, func(s scored.Session) bool { return rated[s.Key] || s.Score == nil })

	worth := func(s *scored.Session) float64 {
		worth := 0.0
		for signal, share := range shares(s.Result) {
			worth += share / (1 + taught[signal])
		}
		if s.Band == scoring.Yellow {
			worth *= 2 // the score itself is unsure
		}
		if band, known := rulesBand[s.Key]; known && (band == scoring.Green) != (s.Band == scoring.Green) {
			worth *= 3 // a person can settle what the judge and the rules differ on
		}
		return worth
	}
	var chosen []scored.Session
	for len(chosen) < n && len(open) > 0 {
		best, bestWorth := 0, 0.0
		for i := range open {
			if w := worth(&open[i]); w > bestWorth*(1+1e-9) { // of equals, the newest
				best, bestWorth = i, w
			}
		}
		learn(taught, open[best].Result)
		chosen = append(chosen, open[best])
		open = slices.Delete(open, best, best+1)
	}
	return chosen, nil
}

// shares says how much of a score each signal explains. The name "" stands for
// finding nothing, which needs checking too.
func shares(r scoring.Result) map[string]float64 {
	const nothing = 2.0 // as if it were a finding of so many points
	total := nothing
	for _, finding := range r.Findings {
		total += finding.Points
	}
	shares := map[string]float64{"": nothing / total}
	for _, finding := range r.Findings {
		shares[finding.Signal] = finding.Points / total
	}
	return shares
}

func learn(taught map[string]float64, r scoring.Result) {
	for signal, share := range shares(r) {
		taught[signal] += share
	}
}
