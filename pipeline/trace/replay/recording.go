package replay

import (
	"fmt"
	"slices"

	"github.com/vitals/vitals/scoring/session"
)

// A recording is a list of events, indexed. Its parts refer to events by index.
type recording struct {
	events []session.Event
	byID   map[string]int
	// pair leads from a call to its result and back. A log can lack either.
	pair   map[int]int
	rounds []round
	// closing has the inputs after the last reply.
	closing []int
}

// A round is one request to the model: what was new to it, and its reply.
type round struct {
	// inputs leaves out the results of calls, which go with their calls.
	inputs       []int
	reply, calls []int
	first, last  int // of the reply
}

func newRecording(events []session.Event) (*recording, error) {
	r := &recording{events: events, byID: make(map[string]int, len(events)), pair: map[int]int{}}
	open := map[string]int{}
	for i := range events {
		e := &events[i]
		if other, isTaken := r.byID[e.ID]; isTaken {
			return nil, fmt.Errorf("steps %d and %d both have the id %q, so the recording can't be replayed", other+1, i+1, e.ID)
		}
		r.byID[e.ID] = i
		if call, isOpen := open[e.CallID]; isOpen && e.Kind == session.ToolResult {
			r.pair[call], r.pair[i] = i, call
			delete(open, e.CallID)
		} else if e.Kind == session.ToolCall {
			open[e.CallID] = i
		}
	}
	r.divide()
	return r, nil
}

// divide finds the rounds. A host can log the first result of parallel calls
// before the last call, so a reply lasts until its calls are all answered.
func (r *recording) divide() {
	replying, lastResult := false, -1
	for i := range r.events {
		_, isPaired := r.pair[i]
		switch kind := r.events[i].Kind; {
		case kind == session.ProviderError: // the model never saw it
		case kind == session.ToolResult && isPaired:
			replying = replying && i < lastResult
		case kind == session.Assistant || kind == session.ToolCall:
			if !replying {
				r.rounds = append(r.rounds, round{inputs: r.closing, first: i})
				replying, lastResult, r.closing = true, -1, nil
			}
			current := &r.rounds[len(r.rounds)-1]
			if current.reply, current.last = append(current.reply, i), i; kind == session.ToolCall {
				current.calls, lastResult = append(current.calls, i), max(lastResult, r.pair[i])
			}
		default:
			replying, r.closing = false, append(r.closing, i)
		}
	}
}

// inputsOf returns the inputs of a round, or the closing ones for the round after the last.
func (r *recording) inputsOf(round int) []int {
	if round == len(r.rounds) {
		return r.closing
	}
	return r.rounds[round].inputs
}

// roundAt returns the first round whose reply isn't over before a step.
func (r *recording) roundAt(step int) int {
	at, _ := slices.BinarySearchFunc(r.rounds, step, func(x round, step int) int { return x.last - step })
	return at
}

// endOfTurn returns the round after which the person has the word again.
func (r *recording) endOfTurn(round int) int {
	for round < len(r.rounds)-1 && len(r.rounds[round].calls) > 0 && !r.any(r.inputsOf(round+1), (*session.Event).IsRequest) {
		round++
	}
	return round
}

func (r *recording) any(steps []int, is func(*session.Event) bool) bool {
	return slices.ContainsFunc(steps, func(i int) bool { return is(&r.events[i]) })
}

// firstOwn skips the history that a fork copied from another session.
func (r *recording) firstOwn() int {
	return max(slices.IndexFunc(r.events, func(e session.Event) bool { return !e.Inherited }), 0)
}

func isCompaction(e *session.Event) bool { return e.Kind == session.Compaction }

// inContext returns what a model sees of events. Of those before the last
// compaction, that is the system prompt and the requests.
func inContext(events []session.Event) []session.Event {
	for i := len(events) - 1; i >= 0; i-- {
		if isCompaction(&events[i]) {
			kept := slices.DeleteFunc(slices.Clone(events[:i]), func(e session.Event) bool {
				return e.Purpose != session.SystemPrompt && !e.IsRequest()
			})
			return append(kept, events[i:]...)
		}
	}
	return events
}
