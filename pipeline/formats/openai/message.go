package openai

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/pipeline/formats/internal/outcome"
	"github.com/vitals/vitals/pipeline/formats/internal/timeline"
	"github.com/vitals/vitals/scoring/session"
)

func (m *message) addTo(b *timeline.Builder) {
	first := len(b.Events)
	text, attachments := m.Content.Text(), m.Content.Attachments()
	if text == "[]" { // no blocks; only a tool means something by an empty list
		text = ""
	}

	switch strings.ToLower(cmp.Or(m.Role, string(m.Type))) {
	case "system", "developer":
		injected := session.Event{Kind: session.Injected, Text: text}
		if len(b.Events) == 0 || b.Events[len(b.Events)-1].Purpose == session.SystemPrompt {
			injected.Purpose = session.SystemPrompt
		}
		b.Add(injected)
	case "user":
		m.addResultBlocks(b)
		if strings.TrimSpace(text) != "" || len(attachments) > 0 {
			b.Add(session.Event{Kind: session.Human, Text: text, Attachments: attachments})
		}
	case "assistant":
		m.addAnswer(b, cmp.Or(text, string(m.Refusal)))
	case "tool", "function":
		failed := m.IsError
		if m.Status == "error" {
			failed = new(true)
		}
		b.Add(result(string(m.ToolCallID), m.Content.Content, failed))
	case "function_call":
		b.Add(timeline.Call(string(m.CallID), string(m.Name), m.Arguments))
	case "function_call_output":
		b.Add(result(string(m.CallID), m.Output.Content, nil))
	}
	for i := first; i < len(b.Events); i++ {
		b.Events[i].Time = m.time()
	}
}

// A home-made agent often logs its API client's exception as the answer.
var clientError = regexp.MustCompile(`^(?:Error code: [45]\d\d\b|API Error:? |(?:\w+\.)*(?:RateLimit|API\w*|InternalServer|ServiceUnavailable)Error: )`)

func (m *message) addAnswer(b *timeline.Builder, text string) {
	b.AnsweredBy(string(m.Model))
	b.Tokens = b.Tokens.Plus(m.Usage.Tokens())

	var calls []session.Event
	for _, block := range m.Content.Content {
		if block.Type == "tool_use" {
			calls = append(calls, timeline.Call(block.ID, block.Name, block.Input))
		}
	}
	for i := range m.ToolCalls {
		calls = append(calls, m.ToolCalls[i].Event())
	}
	if m.FunctionCall.Name != "" && len(calls) == 0 {
		calls = append(calls, timeline.Call("", m.FunctionCall.Name, m.FunctionCall.Arguments))
	}

	if len(calls) == 0 && clientError.MatchString(text) {
		b.Add(session.Event{Kind: session.ProviderError, Text: text})
		return
	}
	// With no call, even an empty answer is an answer.
	if strings.TrimSpace(text) != "" || len(calls) == 0 {
		b.Add(session.Event{
			Kind: session.Assistant, Text: text, Attachments: m.Content.Attachments(), Truncated: m.FinishReason == "length",
		})
	}
	for _, call := range calls {
		b.Add(call)
	}
}

// addResultBlocks reads Anthropic's results, which come in a user message.
func (m *message) addResultBlocks(b *timeline.Builder) {
	for _, block := range m.Content.Content {
		if block.Type == "tool_result" {
			b.Add(result(block.ToolUseID, block.Content, block.IsError))
		}
	}
}

// result trusts a flag that says failed. One that says otherwise is often a
// harness's default, so an exit code still counts.
func result(callID string, body chat.Content, failed *bool) session.Event {
	e := outcome.Result(callID, body.Text())
	e.Attachments = body.Attachments()
	switch {
	case failed == nil:
	case *failed:
		e.Outcome = session.Failed
	case e.ExitCode == nil:
		e.Outcome = session.OK
	}
	return e
}
