package metrics

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/signals"
)

const recently = 24 * time.Hour

var (
	storedRuns = describe("runs", "Stored runs. A session has at most one of each mode.", "run_mode")
	censusAge  = describe("census_age_seconds", "Age of the counts of runs, sessions, scores and findings.")

	allSessions    = newPopulation("", "stored sessions")
	recentSessions = newPopulation("recent_", "sessions of the last 24 hours")

	scoreBounds = []float64{20, 40, 50, 60, 70, 80, 85, 90, 95, 100}
)

// A population is the metrics of one set of sessions.
type population struct{ bands, scores, findings *prometheus.Desc }

func newPopulation(prefix, which string) population {
	return population{
		describe(prefix+"sessions", "The "+which+", by their canonical band.", "band"),
		describe(prefix+"session_score", "Canonical scores of the "+which+". It is a snapshot, so take no rate of it."),
		describe(prefix+"findings", "Findings in the "+which+".", "signal", "evidence"),
	}
}

// A census is what takes a look at every session.
type census struct {
	takenAt     time.Time
	all, recent store.Census
	runs        map[scored.Mode]int
}

func censusOf(s *store.Store) func(context.Context) (*census, error) {
	return func(ctx context.Context) (c *census, err error) {
		c = &census{takenAt: time.Now()}
		if c.all, c.recent, err = s.Census(ctx, c.takenAt.Add(-recently)); err != nil {
			return nil, err
		}
		c.runs, err = s.CountRuns(ctx)
		return c, err
	}
}

func (c *census) report(out sink) {
	out.gauge(censusAge, time.Since(c.takenAt).Seconds())
	for _, mode := range []scored.Mode{scored.Deterministic, scored.DeepSuccess, scored.DeepFailed, scored.DeepUnavailable} {
		out.count(storedRuns, c.runs[mode], string(mode))
	}
	allSessions.report(out, c.all)
	recentSessions.report(out, c.recent)
}

func (p population) report(out sink, c store.Census) {
	for _, band := range scoring.Bands() {
		out.count(p.bands, c.Bands[band], string(band))
	}
	for _, signal := range signals.All() {
		out.count(p.findings, c.Findings[store.FindingKind{Signal: signal.Name}], signal.Name, "strong")
		out.count(p.findings, c.Findings[store.FindingKind{Signal: signal.Name, Weak: true}], signal.Name, "weak")
	}

	count, sum, buckets := uint64(0), 0.0, map[float64]uint64{}
	for _, bound := range scoreBounds {
		buckets[bound] = 0
	}
	for score, sessions := range c.Scores {
		count, sum = count+uint64(sessions), sum+score*float64(sessions)
		for _, bound := range scoreBounds {
			if score <= bound {
				buckets[bound] += uint64(sessions)
			}
		}
	}
	out <- prometheus.MustNewConstHistogram(p.scores, count, sum, buckets)
}
