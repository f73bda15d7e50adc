package trends

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/scoring"
)

// A Side is one of two sets of sessions. Both must be scored by the rules alone
// and with the same weights, or judging one more would look like a regression.
type Side struct {
	Name     string `json:"name"`
	Sessions int    `json:"sessions"`
	// Unscored counts the sessions with too little in them, which the mean leaves out.
	Unscored int `json:"unscored"`
	// Barren counts the files that hold no session, as a run that crashed leaves them.
	Barren int       `json:"files_without_session"`
	Mean   *Interval `json:"mean_score"`

	scores  moments
	signals map[string]int
	keys    map[string]bool // of the stored sessions
}

// Add counts a session.
func (s *Side) Add(result scoring.Result) {
	var signals []string
	for _, finding := range result.Findings {
		if !finding.Weak {
			signals = append(signals, finding.Signal)
		}
	}
	s.add(result.Score, signals)
}

func (s *Side) add(score *float64, signals []string) {
	if s.Sessions++; score == nil {
		s.Unscored++
		return
	}
	if s.scores.add(*score); s.signals == nil {
		s.signals = map[string]int{}
	}
	for _, signal := range signals {
		s.signals[signal]++
	}
}

// AddStored counts the selected sessions. It scores again those whose stored
// run is not of these weights, and stores nothing.
func (s *Side) AddStored(ctx context.Context, from *store.Store, f store.Filter, w scoring.Weights) error {
	scores, err := from.PlainScores(ctx, f, scoring.Version, w.Version())
	if s.keys == nil {
		s.keys = map[string]bool{}
	}
	for _, stored := range scores {
		s.keys[stored.Key] = true
		if stored.IsCurrent {
			s.add(stored.Score, stored.Signals)
			continue
		}
		t, err := from.Transcript(ctx, stored.Key)
		if err != nil {
			return err
		}
		s.Add(scoring.Score(t.Session, w, nil))
	}
	return err
}

// A Comparison is the candidate against the baseline.
type Comparison struct {
	Baseline  Side `json:"baseline"`
	Candidate Side `json:"candidate"`
	// Difference is of the mean scores, with a 90% interval: each end holds at
	// 95%. It is nil where a side has no score.
	Difference *Interval `json:"difference"`
	// Shared counts the stored sessions that are on both sides, and so hide a difference.
	Shared int `json:"shared_sessions"`
	// Signals has those that moved beyond noise, the largest move first.
	Signals []SignalMove `json:"signals"`
}

// A SignalMove has the share of each side's scored sessions in which a signal
// found more than weak evidence.
type SignalMove struct {
	Signal    string  `json:"signal"`
	Baseline  float64 `json:"baseline"`
	Candidate float64 `json:"candidate"`
}

// Compare compares two sides.
func Compare(baseline, candidate Side) *Comparison {
	baseline.Mean, candidate.Mean = baseline.scores.interval(), candidate.scores.interval()
	c := &Comparison{Baseline: baseline, Candidate: candidate}
	for key := range baseline.keys {
		if candidate.keys[key] {
			c.Shared++
		}
	}
	if baseline.Mean == nil || candidate.Mean == nil {
		return c
	}
	c.Difference = new(difference(baseline.scores, candidate.scores, 0.95))

	either := maps.Clone(baseline.signals)
	maps.Copy(either, candidate.signals)
	nb, nc := baseline.scores.n, candidate.scores.n
	for _, signal := range slices.Sorted(maps.Keys(either)) {
		before, after := baseline.signals[signal], candidate.signals[signal]
		if math.Abs(rise(before, int(nb), after, int(nc))) >= beyondNoise {
			c.Signals = append(c.Signals, SignalMove{signal, float64(before) / nb, float64(after) / nc})
		}
	}
	slices.SortStableFunc(c.Signals, func(a, b SignalMove) int {
		return cmp.Compare(math.Abs(b.Candidate-b.Baseline), math.Abs(a.Candidate-a.Baseline))
	})
	return c
}

// DefaultTolerance is small enough for 100 sessions a side to show a drop of
// ten points nine times in ten, also where many of them are red.
const DefaultTolerance = 1.0

// The results of a gate.
const (
	Pass      = "pass"
	Fail      = "fail"
	Undecided = "undecided"
)

// A Gate is the answer to whether the candidate is worse by more than a tolerance.
type Gate struct {
	Result    string  `json:"result"`
	Reason    string  `json:"reason"`
	Tolerance float64 `json:"tolerance"`
	// Needed is about how many scored sessions a side would decide it. It is 0 once decided.
	Needed int `json:"sessions_needed"`
}

// Gate fails only a drop that the data support, and passes only where they rule one out.
func (c *Comparison) Gate(tolerance float64) Gate {
	b, n := c.Baseline, c.Candidate
	gate := func(result, format string, args ...any) Gate {
		g := Gate{Result: result, Reason: fmt.Sprintf(format, args...), Tolerance: tolerance}
		if result == Undecided {
			g.Needed = c.needed(tolerance)
		}
		return g
	}
	switch d := c.Difference; {
	case min(b.scores.n, n.scores.n) < SmallSample:
		return gate(Undecided, "There are too few scored sessions: %.0f in the baseline and %.0f in the candidate.", b.scores.n, n.scores.n)
	case d.High < -tolerance:
		return gate(Fail, "The score fell by %.1f points: by at least %.1f, where the tolerance is %g.", -d.Value, -d.High, tolerance)
	case d.Low <= -tolerance:
		return gate(Undecided, "A drop of more than the tolerance of %g is neither shown nor ruled out.", tolerance)
	// An agent that dies at once leaves sessions with no score, and a fine mean.
	case rise(b.Unscored+b.Barren, b.Sessions+b.Barren, n.Unscored+n.Barren, n.Sessions+n.Barren) >= beyondNoise:
		return Gate{Undecided, fmt.Sprintf("%d of the candidate's sessions or files have too little in them to score, against %d of the baseline's.",
			n.Unscored+n.Barren, b.Unscored+b.Barren), tolerance, 0}
	}
	return gate(Pass, "A drop of more than the tolerance of %g is ruled out.", tolerance)
}

// needed supposes that the difference stays as it is now.
func (c *Comparison) needed(tolerance float64) int {
	const (
		errorsApart = 1.645 + 0.842 // to decide four times in five
		usualSpread = 15.0
		minDistance = 1.0 // a true drop of just the tolerance could never be decided
	)
	variance, distance := 2*usualSpread*usualSpread, max(tolerance, 10-tolerance)
	b, n := c.Baseline.scores, c.Candidate.scores
	if min(b.n, n.n) >= SmallSample {
		variance, distance = b.variance()+n.variance(), math.Abs(c.Difference.Value+tolerance)
	}
	needed := variance * math.Pow(errorsApart/max(distance, minDistance), 2)
	return 10 * int(math.Ceil(max(needed, min(b.n, n.n)+1, SmallSample)/10))
}
