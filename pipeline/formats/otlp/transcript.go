package otlp

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/vitals/vitals/pipeline/formats/internal/timeline"
	"github.com/vitals/vitals/scoring/session"
)

// assemble returns the session of spans, or nil if none has a conversation's text.
func assemble(spans []*placed, agent, id string, parent *session.Session) *session.Session {
	telling, billed := modelCalls(spans)
	if !slices.ContainsFunc(telling, func(p *placed) bool { return len(p.input) > 0 }) {
		return nil
	}
	b := timeline.New(agent)
	if b.ID = id; parent != nil {
		b.Agent, b.ParentID, b.Title = parent.Agent, parent.ID, agentOf(spans)
	}
	for _, p := range billed {
		b.Tokens = b.Tokens.Plus(p.Tokens)
	}

	t := transcript{places: map[identity][]int{}}
	for _, p := range withoutAsides(telling) {
		if t.addCall(p); !p.Failed {
			b.AnsweredBy(p.labels.model)
		}
	}
	for _, p := range spans { // no answer has named one
		if p.Kind == modelSpan {
			b.Model = cmp.Or(b.Model, p.labels.model)
		}
	}
	t.addTools(spans)
	t.addTo(b)
	return b.Finish()
}

// An identity finds an event again in a later history.
type identity struct {
	kind   session.Kind
	callID string
	check  uint16
}

// identity goes by a call's id alone, since agents shorten old results.
func (it *item) identity() identity {
	if it.callID != "" {
		return identity{kind: it.Kind, callID: it.callID}
	}
	return identity{kind: it.Kind, check: it.check}
}

func (it *item) isModels() bool { return it.Kind == session.Assistant || it.Kind == session.ToolCall }

// A transcript has each event once, though every call repeats the history.
type transcript struct {
	lines  []line
	places map[identity][]int // in lines

	trace      traceID
	traceStart int // the first line of that trace
	unanswered int // the first line after the model's last
}

type line struct {
	*item
	at     int64
	asked  int64 // when the model was called
	failed bool  // as a tool's span says
}

func (t *transcript) add(it *item, at int64, p *placed) {
	if len(t.lines) > 0 {
		at = max(at, t.lines[len(t.lines)-1].at)
	}
	t.places[it.identity()] = append(t.places[it.identity()], len(t.lines))
	if t.lines = append(t.lines, line{item: it, at: at, asked: p.Start}); it.isModels() {
		t.unanswered = len(t.lines)
	}
}

// addCall adds what is new in a call's input, and then its output. The input
// can be the whole history, a window of it, or only the latest messages.
func (t *transcript) addCall(p *placed) {
	if p.Trace != t.trace {
		t.trace, t.traceStart = p.Trace, len(t.lines)
	}
	input := p.input
	// A system prompt can change with every call, if only by the time of day.
	for first := len(t.lines) == 0; len(input) > 0 && input[0].Purpose == session.SystemPrompt; input = input[1:] {
		if first {
			t.add(input[0], p.Start, p)
		}
	}
	end := len(input)
	for end > 0 && !input[end-1].isModels() {
		end--
	}
	history, latest := input[:end], input[end:]

	since := min(t.traceStart, t.unanswered)
	if len(history) > 0 {
		var missing []*item
		missing, since = t.missingFrom(history)
		for _, it := range missing {
			t.add(it, p.Start, p)
			since = len(t.lines)
		}
	}
	// A retry sends the same messages again; a person can say the same again later.
	for _, it := range latest {
		places := t.places[it.identity()]
		if i, _ := slices.BinarySearch(places, since); i < len(places) {
			since = places[i] + 1
		} else {
			t.add(it, p.Start, p)
			since = len(t.lines)
		}
	}
	for _, it := range p.output {
		t.add(it, p.End, p)
	}
}

// missingFrom returns the end of a history whose own spans never came, and the
// line that follows what the transcript has of it.
func (t *transcript) missingFrom(history []*item) (missing []*item, next int) {
	missing, next = history, len(t.lines)
	repeats := make(map[identity]int, len(history))
	for i, it := range history {
		places := t.places[it.identity()]
		if repeats[it.identity()]++; repeats[it.identity()] <= len(places) {
			missing, next = history[i+1:], places[len(places)-1]+1
		}
	}
	// An agent can reword an answer before it sends it back.
	for len(missing) > 0 && next < len(t.lines) && missing[0].isModels() &&
		missing[0].Kind == t.lines[next].Kind && missing[0].Tool == t.lines[next].Tool {
		missing, next = missing[1:], next+1
	}
	return missing, next
}

func (t *transcript) addTo(b *timeline.Builder) {
	for i, l := range t.lines {
		e := l.event()
		e.ID = fmt.Sprintf("e%d-%04x", i+1, l.check)
		if l.at > 0 {
			e.Time = time.Unix(0, l.at).Truncate(time.Millisecond).UTC()
		}
		if l.failed {
			fail(&e)
		}
		if e.Kind == session.Human && b.ParentID != "" {
			e.Kind, e.Purpose = session.Injected, session.Task
		}
		b.Add(e)
	}
}
