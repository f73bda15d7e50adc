// Package scoring gives a session its score.
//
// Scoring is pure: it reads no clock, file or network, so a session scores
// the same wherever and whenever it is scored.
package scoring

import (
	"cmp"
	"math"
	"slices"

	"github.com/vitals/vitals/scoring/redact"
	"github.com/vitals/vitals/scoring/signals"
	"github.com/vitals/vitals/scoring/verdict"
)

// Version changes whenever the same session and weights could score differently.
const Version = "1"

// maxWeakPoints is what all weak evidence together approaches. It is less than
// the width of the default green band.
const maxWeakPoints = 14.5

// A Result is a session's score with its reasons.
type Result struct {
	// Score runs from 0 to 100, with one decimal. It is nil in the band None.
	Score   *float64 `json:"score"`
	Band    Band     `json:"band"`
	Scorer  string   `json:"scorer"`
	Weights string   `json:"weights"`
	// Findings are sorted by their points, which add up to 100 minus the score.
	Findings []Finding `json:"findings"`
}

// A Finding is one thing that cost points, or one piece of free advice.
type Finding struct {
	Signal string        `json:"signal"`
	Points float64       `json:"points"`
	Blame  signals.Blame `json:"blame"`
	// Weak marks evidence that only orders sessions within their band.
	Weak     bool               `json:"weak"`
	Summary  string             `json:"summary"`
	Advice   string             `json:"advice"`
	Evidence []signals.Evidence `json:"evidence"`
	// Tool and Error are set where the finding is about a failing tool.
	Tool  string `json:"tool,omitzero"`
	Error string `json:"error,omitzero"`
}

// Score scores a session. The verdict is nil where no judge has read it.
func Score(s *redact.Session, w Weights, v *verdict.Verdict) Result {
	return Observe(s, v).Score(w)
}

// An Observation is the slow half of scoring, for callers that try many
// weights on one session. It doesn't keep the transcript.
type Observation struct {
	hits     []signals.Hit
	scorable bool
}

// Observe runs the signals.
func Observe(s *redact.Session, _ *verdict.Verdict) Observation {
	hits, scorable := signals.Detect(s.Content())
	return Observation{hits, scorable}
}

// Score weighs what was observed.
func (o Observation) Score(w Weights) Result {
	result := Result{Band: None, Scorer: Version, Weights: w.Version(), Findings: []Finding{}}
	if !o.scorable {
		return result
	}
	charges := oncePerIncident(o.hits, w)
	shareOut(charges)

	tenths := 1000.0 // whole numbers, so that the sum is exact
	for _, c := range charges {
		cost := min(math.Round(10*c.points), tenths)
		if cost == 0 && w.Points[c.Signal] > 0 {
			continue // too faint to mention
		}
		tenths -= cost
		result.Findings = append(result.Findings, Finding{
			Signal: c.Signal, Points: cost / 10, Blame: c.Blame, Weak: c.Weak,
			Summary: c.Summary, Advice: c.Advice, Evidence: c.Evidence, Tool: c.Tool, Error: c.Error,
		})
	}
	slices.SortStableFunc(result.Findings, func(a, b Finding) int { return cmp.Compare(b.Points, a.Points) })
	result.Score, result.Band = new(tenths/10), w.Band(tenths/10)
	return result
}

type charge struct {
	*signals.Hit
	points float64
}

// oncePerIncident keeps the costliest hit of each signal, unless a costlier
// precise hit tells of the same events. Precise hits come first.
func oncePerIncident(hits []signals.Hit, w Weights) []charge {
	var all []charge
	for i := range hits {
		if points, on := w.Points[hits[i].Signal]; on {
			all = append(all, charge{&hits[i], max(0, min(100, points*hits[i].Strength))})
		}
	}
	slices.SortStableFunc(all, func(a, b charge) int {
		if a.Weak != b.Weak {
			return map[bool]int{true: 1, false: -1}[a.Weak]
		}
		return cmp.Compare(b.points, a.points)
	})

	var kept []charge
	explained := map[string]bool{}
	for _, c := range all {
		known := 0
		for _, id := range c.Events {
			if explained[id] {
				known++
			}
		}
		// A weak hit sums up many events, so one in common is not enough.
		isTold := known > 0 && (!c.Weak || 2*known >= len(c.Events))
		if !isTold && !slices.ContainsFunc(kept, func(k charge) bool { return k.Signal == c.Signal }) {
			kept = append(kept, c)
		}
		for _, id := range c.Events {
			explained[id] = explained[id] || !c.Weak
		}
	}
	return kept
}

// shareOut makes each precise charge take its share of what the ones before it
// left, and the weak ones together less than maxWeakPoints of the rest.
func shareOut(charges []charge) {
	left, weak := 1.0, 0.0
	for i := range charges {
		if c := &charges[i]; c.Weak {
			weak += c.points
		} else {
			c.points, left = c.points*left, left*(1-c.points/100)
		}
	}
	for i := range charges {
		if c := &charges[i]; c.Weak && weak > 0 {
			c.points *= left * maxWeakPoints * -math.Expm1(-weak/maxWeakPoints) / weak
		}
	}
}
