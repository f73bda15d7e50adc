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
const Version = "4"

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
func Score(s *redact.Session, w Weights, v verdict.Verdict) Result {
	return Observe(s, v).Score(w)
}

// An Observation is the slow half of scoring, for callers that try many
// weights on one session. It doesn't keep the transcript.
type Observation struct {
	hits, judged []signals.Hit
	scorable     bool
}

// Observe runs the signals.
func Observe(s *redact.Session, v verdict.Verdict) Observation {
	hits, scorable := signals.Detect(s.Content())
	judged := signals.FromVerdict(s.Content(), v)
	return Observation{hits, judged, scorable || len(judged) > 0}
}

// Score weighs what was observed.
func (o Observation) Score(w Weights) Result {
	result := Result{Band: None, Scorer: Version, Weights: w.Version(), Findings: []Finding{}}
	if !o.scorable {
		return result
	}
	charges := oncePerIncident(chargesOf(o.hits, w))
	charges = withJudge(charges, chargesOf(o.judged, w))
	shareOut(charges)

	tenths := 1000.0 // whole numbers, so that the sum is exact
	for _, c := range charges {
		cost := min(math.Round(10*c.points), tenths)
		if cost == 0 && c.Weak && w.Points[c.Signal] > 0 {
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
