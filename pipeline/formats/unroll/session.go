package unroll

import (
	"slices"
	"strconv"
	"strings"

	"github.com/vitals/vitals/pipeline/formats/hermes"
	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/pipeline/formats/internal/timeline"
	"github.com/vitals/vitals/scoring/session"
)

// session returns nil for a trace in which nothing happened.
func (t *trace) session() *session.Session {
	t.date()

	b := hermes.Begin()
	b.ID, b.Model, b.Started, b.Partial = t.id, t.model, t.started.At, true
	b.Tokens = session.Tokens{Input: max(t.usage.Input, 0), Output: max(t.usage.Output, 0)}
	if t.cost.USD > 0 { // 0 stands for a model that it has no price for
		b.CostUSD = &t.cost.USD
	}
	b.Add(session.Event{Kind: session.Injected, Purpose: session.SystemPrompt, Time: b.Started, Text: t.systemPrompt})

	cutOff := false
	for place, s := range inOrderOfEvents(t.steps) {
		if s.kind == apiResponse {
			cutOff = s.cutOff
		}
		for _, e := range s.events(place, &b.Events[len(b.Events)-1]) {
			if e.Time = s.ended; e.Kind == session.ToolCall {
				e.Time = s.began
			}
			e.Truncated = cutOff && e.Kind == session.Assistant
			b.Add(e)
		}
	}
	if len(b.Events) == 1 {
		return nil
	}
	return hermes.Finish(b)
}

// completeReplies takes from the cache what the steps leave out, provided
// that the two can be lined up.
func (t *trace) completeReplies() {
	var calls []*step
	for i := range t.steps {
		if t.steps[i].kind == llmCall {
			calls = append(calls, &t.steps[i])
		}
	}
	for i, s := range calls {
		if s.body == nil && len(calls) == len(t.replies) {
			s.body, s.whole = chat.Plain(t.replies[i]), true
		}
	}
}

// inOrderOfEvents moves each prompt to the start of its turn. The plugin hears
// of it only when the turn ends, after the tool calls. A turn that was
// interrupted or failed has neither prompt nor reply, only its calls.
func inOrderOfEvents(steps []step) []step {
	ordered := make([]step, 0, len(steps))
	turnStart := 0
	for i, s := range steps {
		switch {
		case s.kind == apiRequest && strings.HasPrefix(s.detail, "(call #1, retry #0)"):
			turnStart = len(ordered)
		case s.kind != userMessage:
		case i > 0 && steps[i-1].kind == userMessage && steps[i-1].body.Text() == s.body.Text():
			continue // some versions record the first prompt twice
		default:
			if turnStart < len(ordered) {
				s.ended = ordered[turnStart].began
			}
			ordered = slices.Insert(ordered, turnStart, s)
			turnStart = len(ordered)
			continue
		}
		if ordered = append(ordered, s); s.kind == llmCall {
			turnStart = len(ordered)
		}
	}
	return ordered
}

func (s *step) events(place int, previous *session.Event) []session.Event {
	switch s.kind {
	case userMessage:
		return hermes.Events("user", s.body)
	case llmCall:
		if s.whole && (!s.asksForTools || strings.TrimSpace(s.body.Text()) != "") {
			return hermes.Events("assistant", s.body)
		}
	case finalResponse:
		if s.whole && previous.Kind != session.Assistant {
			return hermes.Events("assistant", s.body)
		}
	case toolCall:
		return s.exchange(place)
	case apiError: // "(status=429, reason=rate_limit)"
		return []session.Event{{Kind: session.ProviderError, Text: "API error " + s.detail}}
	}
	return nil
}

// exchange returns a tool's call and its result.
func (s *step) exchange(place int) []session.Event {
	call := timeline.Call(s.callID, s.tool, s.args)
	if s.args == nil { // the place keeps different calls from passing for one that is repeated
		call.Args = []session.Arg{{Name: "unrecorded", Value: strconv.Itoa(place)}}
	}
	if !s.whole {
		return []session.Event{call}
	}
	events := hermes.Events("tool", s.body)
	events[0].CallID = s.callID
	return append([]session.Event{call}, events...)
}
