package trace

import (
	"cmp"
	"math"
	"slices"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/session"
)

// A Difference says how session B differs from session A, without their subagents.
type Difference struct {
	// A and B are scored alike: both with A's weights, and with their verdicts
	// only if both have one. Rescored says that this changed a trace's own terms.
	A        scored.Session `json:"a"`
	B        scored.Session `json:"b"`
	Rescored bool           `json:"rescored"`
	// ScoreChange is nil unless both have a score.
	ScoreChange *float64 `json:"score_change"`

	// Identical says that all events are the same, but for their ids and times.
	Identical bool `json:"identical"`
	// Shared counts the events before First, which is nil if they are identical.
	Shared int     `json:"shared_events"`
	First  *Change `json:"first_divergence"`

	// Calls and Messages have all that differs, in order.
	SameCalls int             `json:"same_calls"`
	Calls     []Change        `json:"calls"`
	Messages  []Change        `json:"messages"`
	Findings  []FindingChange `json:"findings"`
}

// A ChangeKind says what became of a step or a finding.
type ChangeKind string

// The kinds of change.
const (
	Added   ChangeKind = "added"
	Removed ChangeKind = "removed"
	Changed ChangeKind = "changed"
	// OtherResult is the same call with another result.
	OtherResult ChangeKind = "other_result"
)

// A Change is a step that differs. A is nil if it was added, and B if it was removed.
type Change struct {
	Kind ChangeKind `json:"change"`
	A    *Step      `json:"a"`
	B    *Step      `json:"b"`
}

// A Step is an event, with its result if it is a call that has one.
type Step struct {
	// Number is the event's place in its session, from 1.
	Number int            `json:"number"`
	Event  *session.Event `json:"event"`
	Result *session.Event `json:"result,omitzero"`
}

// A FindingChange is a signal that costs other points in B than in A.
type FindingChange struct {
	Kind   ChangeKind       `json:"change"`
	Signal string           `json:"signal"`
	A      *scoring.Finding `json:"a"`
	B      *scoring.Finding `json:"b"`
}

// Diff compares two traces.
func Diff(a, b *Trace) *Difference {
	judged := a.Verdict != nil && b.Verdict != nil
	d := &Difference{
		A: scoreAlike(a, a.Weights, judged), B: scoreAlike(b, a.Weights, judged),
		Rescored: a.Score.Weights != b.Score.Weights || (a.Verdict == nil) != (b.Verdict == nil),
	}
	if d.A.Score != nil && d.B.Score != nil {
		d.ScoreChange = new(math.Round(10*(*d.B.Score-*d.A.Score)) / 10)
	}
	d.Findings = diffFindings(d.A.Findings, d.B.Findings)
	d.addEvents(a.Session.Content().Events, b.Session.Content().Events)
	return d
}

func scoreAlike(t *Trace, weights scoring.Weights, judged bool) scored.Session {
	if !judged {
		return scored.New(t.Session, scoring.Score(t.Session, weights, nil))
	}
	s := scored.New(t.Session, scoring.Score(t.Session, weights, t.Verdict))
	s.Mode = scored.DeepSuccess
	return s
}

func (d *Difference) addEvents(a, b []session.Event) {
	for _, p := range alignSteps(a, b) {
		change := Change{A: stepAt(a, p.event.A, p.result.A), B: stepAt(b, p.event.B, p.result.B)}
		isCall := cmp.Or(change.A, change.B).Event.Kind == session.ToolCall
		if p.event.Same && p.result.Same {
			d.countSame(change.A, isCall)
			continue
		}
		if change.Kind = kindOf(change.A, change.B); p.event.Same {
			change.Kind = OtherResult
		}
		if d.First == nil {
			d.First = &change
		}
		if isCall {
			d.Calls = append(d.Calls, change)
		} else {
			d.Messages = append(d.Messages, change)
		}
	}
	d.Identical = d.First == nil
}

func (d *Difference) countSame(s *Step, isCall bool) {
	if isCall {
		d.SameCalls++
	}
	if d.First == nil {
		if d.Shared++; s.Result != nil {
			d.Shared++
		}
	}
}

func stepAt(events []session.Event, event, result int) *Step {
	if event < 0 {
		return nil
	}
	s := &Step{Number: event + 1, Event: &events[event]}
	if result >= 0 {
		s.Result = &events[result]
	}
	return s
}

func kindOf[T any](a, b *T) ChangeKind {
	switch {
	case a == nil:
		return Added
	case b == nil:
		return Removed
	}
	return Changed
}

// diffFindings puts the largest change first. A signal has one finding at most.
func diffFindings(a, b []scoring.Finding) (changes []FindingChange) {
	find := func(findings []scoring.Finding, signal string) *scoring.Finding {
		if at := slices.IndexFunc(findings, func(f scoring.Finding) bool { return f.Signal == signal }); at >= 0 {
			return &findings[at]
		}
		return nil
	}
	seen := map[string]bool{}
	for _, f := range slices.Concat(a, b) {
		c := FindingChange{Signal: f.Signal, A: find(a, f.Signal), B: find(b, f.Signal)}
		if c.Kind = kindOf(c.A, c.B); !seen[f.Signal] && (c.Kind != Changed || c.A.Points != c.B.Points) {
			changes = append(changes, c)
		}
		seen[f.Signal] = true
	}
	size := func(c FindingChange) float64 {
		none := &scoring.Finding{}
		return math.Abs(cmp.Or(c.B, none).Points - cmp.Or(c.A, none).Points)
	}
	slices.SortStableFunc(changes, func(x, y FindingChange) int { return cmp.Compare(size(y), size(x)) })
	return changes
}
