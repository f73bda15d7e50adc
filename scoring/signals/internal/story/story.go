// Package story derives, once for all signals, what a session's events mean:
// what each call did, whether it failed, whether that was put right, and how
// the person took each answer. It goes by behaviour, whatever the agent calls
// its tools.
package story

import (
	"slices"

	"github.com/vitals/vitals/scoring/session"
	"github.com/vitals/vitals/scoring/signals/internal/prose"
)

// A Story is a session's own events and what follows from them.
type Story struct {
	Events []session.Event
	// Turns has at least one turn.
	Turns   []*Turn
	Calls   []*Call
	Replies []*Reply
	// LastSuccess is the index of the last call that got something done, or -1.
	LastSuccess int
}

// A Turn is a request and the agent's work on it.
type Turn struct {
	// Request is the index of the request, or -1 for work that nobody asked for.
	Request int
	// Said is what the person said in their own words. It is empty where the
	// request is not a person's.
	Said     prose.Text
	Reaction Reaction

	Calls   []*Call
	Replies []*Reply
	// Interrupt is the index of the turn's last interrupt, or -1.
	Interrupt int
	// ProviderFailed is set where a provider's error came after the agent's last step.
	ProviderFailed bool
}

// A Reply is a message of the agent.
type Reply struct {
	Index int
	Text  prose.Text
	Turn  int
}

// Parsing stops here, so that a huge message costs no more than a long one.
const maxReplyBytes = 8 << 10

// New reads a session. It takes time in proportion to the events.
func New(s *session.Session) *Story {
	st := &Story{Events: s.Events, Turns: []*Turn{{Request: -1, Interrupt: -1}}, LastSuccess: -1}
	if isInherited := func(e session.Event) bool { return e.Inherited }; slices.ContainsFunc(s.Events, isInherited) {
		st.Events = slices.DeleteFunc(slices.Clone(s.Events), isInherited)
	}
	open := map[string]*Call{}
	for i := range st.Events {
		st.add(i, open)
	}
	afterWork := false
	for _, call := range st.Calls {
		call.judgeResult(afterWork)
		afterWork = afterWork || call.Changed() || call.runsGit("push")
		if call.Acts() && call.Succeeded() && !call.HandsOver() {
			st.LastSuccess = call.Index
		}
	}
	markRecoveries(st.Calls)
	markMoot(st.Calls)
	markReactions(st.Turns)
	return st
}

func (st *Story) add(i int, calls map[string]*Call) {
	e, turn := &st.Events[i], st.LastTurn()
	switch {
	case e.IsRequest():
		next := &Turn{Request: i, Interrupt: -1}
		if e.Kind == session.Human {
			next.Said = prose.OwnWords(e.Text)
		}
		if turn.Request < 0 && !turn.Worked() {
			st.Turns = st.Turns[:0]
		}
		st.Turns = append(st.Turns, next)
	case e.Kind == session.Assistant:
		reply := &Reply{Index: i, Text: parseReply(e.Text), Turn: len(st.Turns) - 1}
		st.Replies, turn.Replies, turn.ProviderFailed = append(st.Replies, reply), append(turn.Replies, reply), false
	case e.Kind == session.ToolCall && e.Resumes != "" && calls[e.Resumes] != nil:
		calls[e.CallID] = calls[e.Resumes] // its result is the running call's
	case e.Kind == session.ToolCall:
		call := newCall(e, i, len(st.Turns)-1)
		call.InParallel = i > 0 && st.Events[i-1].Kind == session.ToolCall
		calls[e.CallID] = call
		st.Calls, turn.Calls, turn.ProviderFailed = append(st.Calls, call), append(turn.Calls, call), false
	case e.Kind == session.ToolResult && calls[e.CallID] != nil:
		calls[e.CallID].addResult(e, i)
	case e.Kind == session.Interrupt:
		turn.Interrupt = i
	case e.Kind == session.ProviderError:
		turn.ProviderFailed = true
	}
}

// parseReply keeps both ends of a long message: claims and caveats stand there.
func parseReply(text string) prose.Text {
	if len(text) <= maxReplyBytes {
		return prose.Parse(text)
	}
	return append(prose.Parse(prose.Head(text, maxReplyBytes/2)), prose.Parse(prose.Tail(text, maxReplyBytes/2))...)
}

// LastTurn returns the session's last turn.
func (st *Story) LastTurn() *Turn { return st.Turns[len(st.Turns)-1] }

// LastWork returns the last turn in which the agent called a tool, or nil.
func (st *Story) LastWork() *Turn {
	if len(st.Calls) == 0 {
		return nil
	}
	return st.Turns[st.Calls[len(st.Calls)-1].Turn]
}

// Worked reports whether the agent said or did anything in the turn.
func (t *Turn) Worked() bool { return len(t.Calls) > 0 || len(t.Replies) > 0 }

// Answer returns the message with which the agent ended the turn, or nil.
func (t *Turn) Answer() *Reply {
	if len(t.Replies) == 0 {
		return nil
	}
	last := t.Replies[len(t.Replies)-1]
	if len(t.Calls) > 0 && t.Calls[len(t.Calls)-1].Index > last.Index {
		return nil
	}
	return last
}

// OpenFailure returns the failure that the turn ended on: its last call that
// did more than look around, if that failed and was never put right. A turn
// that only looked counts its last call.
func (t *Turn) OpenFailure() *Call {
	var last *Call
	for _, call := range slices.Backward(t.Calls) {
		if call.Acts() && call.Result != nil && !call.HandsOver() && !call.Finishes() {
			last = call
			break
		}
		if last == nil && call.Action > Wait && !call.Acts() && call.Result != nil {
			last = call
		}
	}
	if last == nil || !last.Failed || last.Recovered {
		return nil
	}
	return last
}

// LastCheck returns the last test run or build that has a verdict, or nil.
func LastCheck(calls []*Call) *Call {
	for _, call := range slices.Backward(calls) {
		if call.IsCheck() && (call.Failed || call.Succeeded()) {
			return call
		}
	}
	return nil
}

// Edited reports whether any of the calls changed a file.
func Edited(calls []*Call) bool { return slices.ContainsFunc(calls, (*Call).Changed) }
