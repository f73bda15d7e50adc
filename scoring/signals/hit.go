package signals

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/vitals/vitals/scoring/session"
	"github.com/vitals/vitals/scoring/signals/internal/prose"
	"github.com/vitals/vitals/scoring/signals/internal/story"
)

// A precise signal hits with one of three strengths. With the default
// weights, they make a session red, make it yellow, and leave it green.
const (
	serious = 1.0
	notable = 0.5
	slight  = 0.025
)

const (
	maxEvidence   = 4
	maxQuoteBytes = 200
)

// A Hit is one occurrence of a signal.
type Hit struct {
	Signal string
	Blame  Blame
	// Summary is one plain sentence.
	Summary string
	Advice  string
	// Strength is the share of the signal's weight that the hit costs.
	Strength float64
	// Weak marks evidence that must not take a session out of green.
	Weak     bool
	Evidence []Evidence
	// Events has the ids of all the events of the incident, so that two signals
	// that saw the same one aren't both charged.
	Events []string
	// Tool and Error are set where the hit is about a failing tool. Error has
	// no times or ids, so it is the same in other sessions.
	Tool, Error string
}

// Evidence points at an event. The quote occurs in it.
type Evidence struct {
	EventID string `json:"event_id"`
	Quote   string `json:"quote"`
}

func newHit(strength float64, format string, args ...any) Hit {
	return Hit{Strength: strength, Summary: fmt.Sprintf(format, args...)}
}

func (h Hit) complete(signal Signal) Hit {
	h.Signal, h.Blame, h.Advice = signal.Name, cmp.Or(h.Blame, signal.Blame), cmp.Or(h.Advice, signal.Advice)
	h.Weak = signal.Tier != Precise || h.Strength < notable
	return h
}

// byExtent makes a longer incident cost a little more, so that sessions are
// ordered within red and yellow too.
func (h Hit) byExtent() Hit {
	const least, halfEvents = 0.8, 8
	if !h.Weak {
		h.Strength *= least + (1-least)*saturating(float64(len(h.Events)), halfEvents)
	}
	return h
}

// cite adds an event to the incident. The evidence keeps the first few events
// and the last.
func (h *Hit) cite(e *session.Event, quote string) {
	h.Events = append(h.Events, e.ID)
	if len(h.Evidence) == maxEvidence {
		h.Evidence = h.Evidence[:maxEvidence-1]
	}
	line, _, _ := strings.Cut(strings.TrimSpace(quote), "\n")
	// A copy, or the hit would keep the whole transcript in memory.
	h.Evidence = append(h.Evidence, Evidence{e.ID, strings.Clone(strings.TrimSpace(prose.Head(line, maxQuoteBytes)))})
}

func (h *Hit) citeEvent(e *session.Event) { h.cite(e, e.Text) }

func (h *Hit) citeCall(call *story.Call) {
	for _, quote := range []string{call.Line, call.File, call.Text} {
		if quote != "" && call.Contains(quote) { // a line can be put together from a list
			h.cite(call.Event, quote)
			return
		}
	}
	h.cite(call.Event, call.Tool)
}

// citeFailures shows the first call and what each one got. Where most failed
// for outside reasons, it blames the environment.
func (h *Hit) citeFailures(calls ...*story.Call) {
	h.citeCall(calls[0])
	outside := 0
	for _, call := range calls {
		h.cite(call.Result, cmp.Or(call.Error, call.Output()))
		if call.Environmental {
			outside++
		}
	}
	last := calls[len(calls)-1]
	if h.Tool = last.Tool; !last.IsCheck() { // which test failed is no problem of the tool's
		h.Error = story.ErrorKind(last.Error)
	}
	if 2*outside > len(calls) {
		h.Blame = Environment
		h.Advice = "Fix the service, the network or the permission that the error names, then run the task again."
	}
}

// lessened returns the next lower of the three strengths.
func lessened(strength float64) float64 {
	if strength > notable {
		return notable
	}
	return min(strength, slight)
}

// saturating maps a count to a strength that reaches one half at half.
func saturating(count, half float64) float64 { return count / (count + half) }

// logScale maps low to 0 and high to 1.
func logScale(value, low, high float64) float64 {
	return max(0, min(1, math.Log(value/low)/math.Log(high/low)))
}

func times(n int) string {
	switch n {
	case 1:
		return "once"
	case 2:
		return "twice"
	}
	return fmt.Sprint(n, " times")
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// toolName keeps a summary short whatever a log calls its tool.
func toolName(call *story.Call) string { return cmp.Or(prose.Head(call.Tool, 48), "tool") }

func fileName(path string) string { return prose.Head(path[strings.LastIndexAny(path, `/\`)+1:], 48) }

func one(hit Hit) []Hit { return []Hit{hit} }
