package conversation

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/pipeline/formats/internal/hosts"
	"github.com/vitals/vitals/pipeline/formats/internal/timeline"
	"github.com/vitals/vitals/scoring/session"
)

func (d *draft) add(m *message) {
	first := len(d.Events)
	switch strings.ToLower(m.Role) {
	case "system", "developer":
		if m.Type != "additional_tools" {
			d.AddSystem(textOf(m.Content.Content))
		}
	case "user":
		d.addPrompt(m.Content.Content)
	case "assistant":
		d.addAnswer(m)
	case "tool", "function":
		failed := m.IsError
		if m.Status == "error" {
			failed = new(true)
		}
		d.Add(chat.Result(string(m.ToolCallID), m.Content.Content, failed))
	case "":
		d.addItem(&m.item)
	default:
		d.unknown(m.Role)
	}
	for i := first; i < len(d.Events); i++ {
		d.Events[i].Time = m.time()
	}
}

func textOf(body chat.Content) string {
	if text := body.Text(); text != "[]" {
		return text
	}
	return "" // no blocks; only a tool means something by an empty list
}

// addPrompt reads a user message, which is where Anthropic's results come too.
// A proxy's log has Claude Code's marks.
func (d *draft) addPrompt(body chat.Content) {
	body = slices.DeleteFunc(body, func(block chat.Block) bool {
		switch notice, isNotice := hosts.ClaudeNotice(string(block.Text)); {
		case block.Type == "tool_result":
			result := chat.Result(block.ToolUseID, block.Content, block.IsError)
			if result.Outcome == session.Failed {
				result.Outcome = hosts.ClaudeOutcome(result.Text)
			}
			d.Add(result)
		case isNotice:
			d.Add(notice)
		default:
			return false
		}
		return true
	})
	if text, attachments := textOf(body), body.Attachments(); strings.TrimSpace(text) != "" || len(attachments) > 0 {
		d.Add(session.Event{Kind: session.Human, Text: text, Attachments: attachments})
	}
}

// A home-made agent often logs its API client's exception as the answer.
var clientError = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:Error code: [45]\d\d\b|API Error:? |(?:\w+\.)*(?:RateLimit|API\w*|InternalServer|ServiceUnavailable)Error: )`)
})

func (d *draft) addAnswer(m *message) {
	d.AnsweredBy(string(m.Model))
	d.Tokens = d.Tokens.Plus(m.Usage.Tokens())

	first := len(d.Events)
	body := d.addProviderWork(m.Content.Content)
	calls := d.callsIn(body)
	for i := range m.ToolCalls {
		d.dialect, calls = cmp.Or(d.dialect, OpenAI), append(calls, m.ToolCalls[i].Event())
	}
	if m.FunctionCall.Name != "" && len(calls) == 0 {
		calls = append(calls, timeline.Call("", m.FunctionCall.Name, m.FunctionCall.Arguments))
	}

	text := cmp.Or(textOf(body), string(m.Refusal))
	if len(calls) == 0 && clientError().MatchString(text) {
		d.Add(session.Event{Kind: session.ProviderError, Text: text})
		return
	}
	// With no call, even an empty answer is an answer.
	if strings.TrimSpace(text) != "" || len(calls) == 0 && len(d.Events) == first {
		isCut := m.FinishReason == "length" || m.StopReason == "max_tokens" || m.StopReason == "model_context_window_exceeded" || m.Status == "incomplete"
		d.Add(session.Event{Kind: session.Assistant, Text: text, Attachments: body.Attachments(), Truncated: isCut})
	}
	d.Events = append(d.Events, calls...)
}

func (d *draft) callsIn(body chat.Content) (calls []session.Event) {
	for i := range body {
		if block := &body[i]; strings.HasSuffix(block.Type, "tool_use") {
			d.dialect, calls = cmp.Or(d.dialect, Anthropic), append(calls, timeline.Call(block.ID, block.Name, block.Input))
		}
	}
	return calls
}

// addProviderWork reads an answer up to the last thing that Anthropic did in
// the middle of it, a tool's run or a compaction. It returns the rest.
func (d *draft) addProviderWork(body chat.Content) chat.Content {
	start := 0
	for i := range body {
		block := &body[i]
		if !strings.HasSuffix(block.Type, "_tool_result") && block.Type != "compaction" {
			continue
		}
		if text := body[start:i].Text(); strings.TrimSpace(text) != "" {
			d.Add(session.Event{Kind: session.Assistant, Text: text})
		}
		d.Events, start = append(d.Events, d.callsIn(body[start:i])...), i+1

		text, failed := block.Content.Text(), block.IsError
		if strings.HasPrefix(text, "{") && strings.Contains(text, `"type":"`+block.Type+`_error"`) {
			failed = new(true)
		}
		if block.Type == "compaction" {
			d.Add(session.Event{Kind: session.Compaction, Text: text})
		} else {
			d.Add(chat.Result(block.ToolUseID, block.Content, failed))
		}
	}
	return body[start:]
}

// addReply reads a response of any of the APIs, or else a plain message.
func (d *draft) addReply(b *body) {
	first := len(d.Events)
	switch {
	case len(b.Choices) > 0:
		m := &b.Choices[0].Message
		m.FinishReason, m.Model, m.Usage = b.Choices[0].FinishReason, b.Model, b.Usage
		d.add(m)
	case b.hasOutput():
		d.AnsweredBy(string(b.Model))
		d.Tokens = d.Tokens.Plus(b.Usage.Tokens())
		output := decode[messages](b.Output)
		for i := range output {
			d.add(&output[i])
		}
		if b.Incomplete.Reason == "max_output_tokens" && len(d.Events) == first { // all were spent on reasoning
			d.Add(session.Event{Kind: session.Assistant, Truncated: true})
		}
	case b.isTyped() && b.failure() == "":
		d.add(&b.message)
	}
	if failure := b.failure(); failure != "" {
		d.Add(session.Event{Kind: session.ProviderError, Text: failure})
	}
	for i := first; i < len(d.Events); i++ {
		d.Events[i].Time = cmp.Or(d.Events[i].Time, b.time())
	}
}
