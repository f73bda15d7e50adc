package otlp

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
	"github.com/vitals/vitals/scoring/session"
)

// inputOf finds what the model was sent, in whichever form the span has it.
func inputOf(raw *rawSpan, kind spanKind) events {
	a := raw.attributes
	l := decodeMessages(a.first("gen_ai.input.messages", "gen_ai.prompt"))
	if len(l) == 0 {
		l = flattened(a, "gen_ai.prompt.", "user")
	}
	if len(l) == 0 {
		l = eventMessages(raw.events, false)
	}
	if len(l) == 0 {
		l = flattened(a, "llm.input_messages.", "")
		// An SDK keeps 128 attributes of a span, which a long history overruns.
		if len(l) == 0 || raw.incomplete {
			l = decodePayload(a["input.value"]).input().orElse(l)
		}
	}
	if len(l) == 0 {
		l = adkInput(a)
	}
	if len(l) == 0 {
		l = plainMessage("user", a, kind, "gen_ai.prompt", "input.value")
	}
	return l.withSystemPrompt(decodeBlocks(a["gen_ai.system_instructions"]))
}

// outputOf finds what the model answered.
func outputOf(raw *rawSpan, kind spanKind) events {
	a := raw.attributes
	l := decodeMessages(a.first("gen_ai.output.messages", "gen_ai.completion"))
	if len(l) == 0 {
		l = flattened(a, "gen_ai.completion.", "assistant")
	}
	if len(l) == 0 {
		l = eventMessages(raw.events, true)
	}
	if len(l) == 0 {
		l = flattened(a, "llm.output_messages.", "assistant")
	}
	if len(l) == 0 {
		l = decodePayload(a["output.value"]).output()
	}
	if len(l) == 0 {
		l = adkOutput(a)
	}
	if len(l) == 0 {
		l = plainMessage("assistant", a, kind, "gen_ai.completion", "output.value")
	}
	if reason := strings.Trim(a.first("gen_ai.response.finish_reasons", "llm.finish_reason"), `["]`); isCutShort(reason) && len(l) > 0 {
		l[0].Truncated = l[0].Kind == session.Assistant
	}
	return l
}

func (l events) orElse(other events) events {
	if len(l) == 0 {
		return other
	}
	return l
}

// plainMessage takes a prompt or an answer that is only text. JSON there is a
// framework's state, or a list of messages that was cut short.
func plainMessage(role logfile.Text, a attributes, kind spanKind, key, agentsKey string) (l events) {
	text := a[key]
	if text == "" && kind == agentSpan {
		text = a[agentsKey]
	}
	if text != "" && !chat.HasAnyPrefix(text, "[{", `{"`) {
		l.add(&message{Role: role, Content: plainBlocks(text)})
	}
	return l
}

// flattened reads "gen_ai.prompt.0.role" and "llm.input_messages.0.message.role" alike.
func flattened(a attributes, prefix string, usualRole logfile.Text) (l events) {
	for _, item := range a.indexed(prefix) {
		m := message{
			Role:         logfile.Text(item.first("role", "message.role")),
			Content:      decodeBlocks(item.first("content", "message.content", "refusal")),
			ToolCallID:   logfile.Text(item.first("tool_call_id", "message.tool_call_id")),
			FinishReason: logfile.Text(item["finish_reason"]),
		}
		for _, c := range item.indexed("message.contents.") {
			m.Content = append(m.Content, flattenedBlock(c))
		}
		for _, c := range slices.Concat(item.indexed("tool_calls."), item.indexed("message.tool_calls.")) {
			m.ToolCalls = append(m.ToolCalls, chat.ToolCall{
				ID:        logfile.Text(c.first("id", "tool_call.id")),
				Name:      c.first("name", "function.name", "tool_call.function.name"),
				Arguments: quote(c.first("arguments", "function.arguments", "tool_call.function.arguments")),
			})
		}
		if tool := item.first("function_call.name", "message.function_call_name"); tool != "" {
			arguments := item.first("function_call.arguments", "message.function_call_arguments_json")
			m.ToolCalls = append(m.ToolCalls, chat.ToolCall{Name: tool, Arguments: quote(arguments)})
		}
		switch {
		case m.Role != "":
		case m.ToolCallID != "":
			m.Role = "tool"
		case len(m.ToolCalls) > 0:
			m.Role = "assistant"
		default:
			m.Role = usualRole
		}
		l.add(&m)
	}
	return l
}

func flattenedBlock(c attributes) (p block) {
	if url := c["message_content.image.image.url"]; url != "" {
		_ = logfile.Unmarshal([]byte(`{"type":"image_url","image_url":`+string(quote(url))+`}`), &p) // it is well formed
		return p
	}
	p.Type, p.Text = cmp.Or(c["message_content.type"], "text"), logfile.Text(c["message_content.text"])
	return p
}

// eventMessages reads the span events that hold one message each: the choices, or all others.
func eventMessages(all []rawEvent, choices bool) (l events) {
	for _, e := range all {
		role, isMessage := strings.CutSuffix(strings.TrimPrefix(e.name, "gen_ai."), ".message")
		if isChoice := e.name == "gen_ai.choice"; isChoice != choices || !isChoice && !isMessage {
			continue
		} else if isChoice {
			role = "assistant"
		}
		m := eventMessage(e.attributes)
		m.Role = cmp.Or(m.Role, logfile.Text(role))
		l.add(&m)
	}
	return l
}

// eventMessage takes a body that is one attribute of JSON, or an attribute a field.
func eventMessage(a attributes) message {
	var c struct {
		message
		Choice *message `json:"message"`
	}
	if body := a.first("gen_ai.event.content", "event.body"); body != "" {
		_ = logfile.Unmarshal([]byte(body), &c) // what can't be read is left out
	} else {
		c.ID, c.FinishReason = logfile.Text(a["id"]), logfile.Text(a["finish_reason"])
		if logfile.Unmarshal([]byte(a["message"]), &c.Choice) != nil || c.Choice == nil || c.Choice.isBlank() {
			c.Choice, c.Content = nil, decodeBlocks(a.first("content", "message"))
		}
		_ = logfile.Unmarshal([]byte(a["tool_calls"]), &c.ToolCalls)
	}
	if c.Choice != nil {
		c.Choice.FinishReason = c.FinishReason
		return *c.Choice
	}
	c.ToolCallID = cmp.Or(c.ToolCallID, c.ID)
	return c.message
}
