package otlp

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
)

// inputOf finds what the model was sent, in whichever form the span has it.
func inputOf(raw *rawSpan, kind spanKind) events {
	a := raw.attributes
	list := decodeMessages(a.first("gen_ai.input.messages", "gen_ai.prompt"))
	if len(list) == 0 {
		list = flattened(a, "gen_ai.prompt.", "user")
	}
	if len(list) == 0 {
		list = eventMessages(raw.events, false)
	}
	if len(list) == 0 {
		list = flattened(a, "llm.input_messages.", "")
		// An SDK keeps 128 attributes of a span, which a long history overruns.
		if len(list) == 0 || raw.incomplete {
			list = orElse(decodePayload(a["input.value"]).input(), list)
		}
	}
	if len(list) == 0 {
		list = plainMessage("user", a, kind, "gen_ai.prompt", "input")
	}
	if system := a["gen_ai.system_instructions"]; system != "" && len(list) > 0 && list[0].Role != "system" {
		list = slices.Insert(list, 0, message{Role: "system", Content: decodeBlocks(system)})
	}
	return eventsOf(list)
}

// outputOf finds what the model answered.
func outputOf(raw *rawSpan, kind spanKind) events {
	a := raw.attributes
	list := decodeMessages(a.first("gen_ai.output.messages", "gen_ai.completion"))
	if len(list) == 0 {
		list = flattened(a, "gen_ai.completion.", "assistant")
	}
	if len(list) == 0 {
		list = eventMessages(raw.events, true)
	}
	if len(list) == 0 {
		list = flattened(a, "llm.output_messages.", "assistant")
	}
	if len(list) == 0 {
		list = decodePayload(a["output.value"]).output()
	}
	if len(list) == 0 {
		list = plainMessage("assistant", a, kind, "gen_ai.completion", "output")
	}
	if len(list) > 0 {
		last := &list[len(list)-1]
		last.FinishReason = cmp.Or(last.FinishReason, logfile.Text(strings.Trim(a.first("gen_ai.response.finish_reasons", "llm.finish_reason"), `["]`)))
	}
	return eventsOf(list)
}

func orElse(list, other messages) messages {
	if len(list) == 0 {
		return other
	}
	return list
}

// plainMessage takes a prompt or an answer that is only text. JSON there is a
// framework's state, or a list of messages that was cut short.
func plainMessage(role logfile.Text, a attributes, kind spanKind, key, side string) messages {
	text := a[key]
	if text == "" && kind == agentSpan {
		text = a[side+".value"]
	}
	if text == "" || chat.HasAnyPrefix(text, "[{", `{"`) {
		return nil
	}
	return messages{{Role: role, Content: plainBlocks(text)}}
}

// flattened reads "gen_ai.prompt.0.role" and "llm.input_messages.0.message.role" alike.
func flattened(a attributes, prefix string, usualRole logfile.Text) (list messages) {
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
		if list = append(list, m); len(list) > maxSpanEvents {
			break
		}
	}
	return list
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
func eventMessages(all []rawEvent, choices bool) (list messages) {
	for _, e := range all {
		role, isMessage := strings.CutSuffix(strings.TrimPrefix(e.name, "gen_ai."), ".message")
		if isChoice := e.name == "gen_ai.choice"; isChoice != choices || !isChoice && !isMessage {
			continue
		} else if isChoice {
			role = "assistant"
		}
		m := eventMessage(e.attributes)
		m.Role = cmp.Or(m.Role, logfile.Text(role))
		if list = append(list, m); len(list) > maxSpanEvents {
			break
		}
	}
	return list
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

func decodeMessages(text string) (list messages) {
	if logfile.Unmarshal([]byte(text), &list) != nil {
		return nil
	}
	return list
}

// A payload is a request to a model's API, or its response.
type payload struct {
	System       blocks   `json:"system"`
	Instructions blocks   `json:"instructions"`
	Messages     messages `json:"messages"`
	Input        messages `json:"input"`

	Choices list[choice] `json:"choices"`
	Usage   chat.Usage   `json:"usage"`
}

type choice struct {
	Message      message      `json:"message"`
	FinishReason logfile.Text `json:"finish_reason"`
}

func (c choice) isEmpty() bool { return c.Message.isEmpty() }

func decodePayload(text string) (b payload) {
	if logfile.Unmarshal([]byte(text), &b) != nil {
		return payload{}
	}
	return b
}

func (b payload) input() messages {
	list := orElse(b.Messages, b.Input)
	if system := slices.Concat(b.System, b.Instructions); len(system) > 0 && len(list) > 0 {
		return slices.Insert(list, 0, message{Role: "system", Content: system})
	}
	return list
}

func (b payload) output() messages {
	if len(b.Choices.items) == 0 {
		return nil
	}
	first := b.Choices.items[0]
	first.Message.FinishReason = first.FinishReason
	return messages{first.Message}
}
