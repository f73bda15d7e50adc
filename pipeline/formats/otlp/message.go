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

func (m *message) isBlank() bool { return m.Role == "" && len(m.Content)+len(m.ToolCalls) == 0 }

// events is the input or the output of one span. It stops growing just past the limit.
type events []session.Event

// UnmarshalJSONFrom reads a list of messages, and holds only one at a time.
func (l *events) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	_, err := logfile.Objects(d, func(m *message) bool { l.add(m); return false })
	return err
}

func decodeMessages(text string) (l events) {
	if logfile.Unmarshal([]byte(text), &l) != nil {
		return nil
	}
	return l
}

func (l events) withSystemPrompt(prompt blocks) events {
	if len(prompt) == 0 || len(l) == 0 || l[0].Purpose == session.SystemPrompt {
		return l
	}
	return slices.Insert(l, 0, session.Event{Kind: session.Injected, Purpose: session.SystemPrompt, Text: prompt.content().Text()})
}

func isCutShort(finishReason string) bool {
	return strings.EqualFold(finishReason, "length") || strings.EqualFold(finishReason, "max_tokens")
}

// haveText is false where an instrumentation recorded only the roles.
func (l events) haveText() bool {
	return slices.ContainsFunc(l, func(e session.Event) bool { return e.Text != "" || len(e.Attachments) > 0 })
}

func (l *events) add(m *message) {
	if len(*l) > maxSpanEvents {
		return
	}
	body := slices.Concat(m.Parts, m.Content)
	said := body.content()
	text, attachments := said.Text(), body.attachments()
	hasResults := false
	for i := range body {
		if result, ok := body[i].result(); ok && m.Role != "assistant" {
			*l, hasResults = append(*l, result), true
		}
	}

	switch strings.ToLower(string(cmp.Or(m.Role, m.Type))) {
	case "system", "developer":
		injected := session.Event{Kind: session.Injected, Text: text}
		if len(*l) == 0 || (*l)[len(*l)-1].Purpose == session.SystemPrompt {
			injected.Purpose = session.SystemPrompt
		}
		*l = append(*l, injected)
	case "user", "human":
		if isADKsAccount(body) {
			*l = append(*l, session.Event{Kind: session.Injected, Text: text})
		} else if strings.TrimSpace(text) != "" || len(attachments) > 0 {
			*l = append(*l, session.Event{Kind: session.Human, Text: text, Attachments: attachments})
		}
	case "assistant", "model", "ai":
		l.addAnswer(m, body, session.Event{Kind: session.Assistant, Text: text, Attachments: attachments})
	case "tool", "function":
		if !hasResults {
			*l = append(*l, toolResult(string(m.ToolCallID), said, false))
		}
	case "function_call":
		*l = append(*l, timeline.Call(string(m.CallID), string(m.Name), m.Arguments))
	case "function_call_output":
		*l = append(*l, toolResult(string(m.CallID), m.Output.content(), false))
	}
}

func (l *events) addAnswer(m *message, body blocks, answer session.Event) {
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
	if last := len(*l) - 1; last >= 0 && (*l)[last].Kind == session.Assistant && !(*l)[last:].haveText() {
		*l = (*l)[:last]
	}
	if strings.TrimSpace(answer.Text) != "" || len(calls) == 0 {
		answer.Truncated = isCutShort(string(m.FinishReason))
		*l = append(*l, answer)
	}
	*l = append(*l, calls...)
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
