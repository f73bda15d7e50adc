package otlp

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
	"github.com/vitals/vitals/pipeline/formats/internal/outcome"
	"github.com/vitals/vitals/pipeline/formats/internal/timeline"
	"github.com/vitals/vitals/scoring/session"
)

// maxSpanEvents is more than any model's context holds.
const maxSpanEvents = 20_000

// A message has the parts of the GenAI conventions, or the fields of a model's
// API, which instrumentations often pass on as they are.
type message struct {
	Role         logfile.Text   `json:"role"`
	Parts        blocks         `json:"parts"`
	Content      blocks         `json:"content"`
	ToolCalls    chat.ToolCalls `json:"tool_calls"`
	ToolCallID   logfile.Text   `json:"tool_call_id"`
	ID           logfile.Text   `json:"id"`
	FinishReason logfile.Text   `json:"finish_reason"`

	// The Responses API puts a call and its output between the messages.
	Type      logfile.Text   `json:"type"`
	CallID    logfile.Text   `json:"call_id"`
	Name      logfile.Text   `json:"name"`
	Arguments jsontext.Value `json:"arguments"`
	Output    blocks         `json:"output"`
}

func (m *message) isEmpty() bool { return m.Role == "" && m.CallID == "" }
func (m *message) isBlank() bool { return m.Role == "" && len(m.Content)+len(m.ToolCalls) == 0 }

type messages []message

func (l *messages) UnmarshalJSONFrom(d *jsontext.Decoder) (err error) {
	*l, err = firstObjects(d, func(m *message) bool { return !m.isEmpty() })
	return err
}

// firstObjects stops keeping objects just past the limit.
func firstObjects[T any](d *jsontext.Decoder, keep func(*T) bool) ([]T, error) {
	kept := 0
	return logfile.Objects(d, func(item *T) bool {
		if kept > maxSpanEvents || !keep(item) {
			return false
		}
		kept++
		return true
	})
}

// events is the input or the output of one span.
type events []session.Event

func eventsOf(list messages) (all events) {
	for i := range list {
		if list[i].addTo(&all); len(all) > maxSpanEvents {
			break
		}
	}
	return all
}

// haveText is false where an instrumentation recorded only the roles.
func (l events) haveText() bool {
	return slices.ContainsFunc(l, func(e session.Event) bool { return e.Text != "" || len(e.Attachments) > 0 })
}

func (m *message) addTo(all *events) {
	body := slices.Concat(m.Parts, m.Content)
	said := body.content()
	text, attachments := said.Text(), body.attachments()
	hasResults := false
	for i := range body {
		if result, ok := body[i].result(); ok && m.Role != "assistant" {
			*all, hasResults = append(*all, result), true
		}
	}

	switch strings.ToLower(string(cmp.Or(m.Role, m.Type))) {
	case "system", "developer":
		injected := session.Event{Kind: session.Injected, Text: text}
		if len(*all) == 0 || (*all)[len(*all)-1].Purpose == session.SystemPrompt {
			injected.Purpose = session.SystemPrompt
		}
		*all = append(*all, injected)
	case "user", "human":
		if strings.TrimSpace(text) != "" || len(attachments) > 0 {
			*all = append(*all, session.Event{Kind: session.Human, Text: text, Attachments: attachments})
		}
	case "assistant", "model", "ai":
		m.addAnswer(all, body, session.Event{Kind: session.Assistant, Text: text, Attachments: attachments})
	case "tool", "function":
		if !hasResults {
			*all = append(*all, toolResult(string(m.ToolCallID), said, false))
		}
	case "function_call":
		*all = append(*all, timeline.Call(string(m.CallID), string(m.Name), m.Arguments))
	case "function_call_output":
		*all = append(*all, toolResult(string(m.CallID), m.Output.content(), false))
	}
}

func (m *message) addAnswer(all *events, body blocks, answer session.Event) {
	var calls events
	for i := range m.ToolCalls {
		calls = append(calls, m.ToolCalls[i].Event())
	}
	for i := range body {
		if call, ok := body[i].call(); ok && len(m.ToolCalls) == 0 { // some writers give a call both ways
			calls = append(calls, call)
		}
	}
	// With no call, even an empty answer is an answer, unless the same turn goes on.
	if last := len(*all) - 1; last >= 0 && (*all)[last].Kind == session.Assistant && !(*all)[last:].haveText() {
		*all = (*all)[:last]
	}
	if strings.TrimSpace(answer.Text) != "" || len(calls) == 0 {
		answer.Truncated = slices.Contains([]string{"length", "max_tokens"}, strings.ToLower(string(m.FinishReason)))
		*all = append(*all, answer)
	}
	*all = append(*all, calls...)
}

func toolResult(callID string, body chat.Content, failed bool) session.Event {
	e := outcome.Result(callID, body.Text())
	e.Attachments = body.Attachments()
	if failed {
		fail(&e)
	}
	return e
}

// fail leaves a rejection as it is: a harness raises an error for that too.
func fail(result *session.Event) {
	if result.Outcome != session.Rejected {
		result.Outcome = session.Failed
	}
}
