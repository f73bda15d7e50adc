package sharegpt

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
	"github.com/vitals/vitals/pipeline/formats/internal/timeline"
	"github.com/vitals/vitals/scoring/session"
)

type turn struct {
	From  string         `json:"from"`
	Value jsontext.Value `json:"value"`

	// Some data sets have chat messages in ShareGPT's place.
	Role      string         `json:"role"`
	Content   chat.Content   `json:"content"`
	ToolCalls chat.ToolCalls `json:"tool_calls"`
}

// roleOf returns "" for an unknown speaker.
func roleOf(speaker string) string {
	switch strings.ToLower(speaker) {
	case "system", "developer":
		return "system"
	case "human", "user":
		return "user"
	case "gpt", "assistant", "chatgpt", "model", "bard", "bing":
		return "assistant"
	case "function_call", "function-call", "tool_call":
		return "call"
	case "observation", "tool", "function", "function_response", "function-response", "tool_response":
		return "result"
	}
	return ""
}

func (t *turn) addTo(b *timeline.Builder, unknown func(string)) {
	text := cmp.Or(textOf(t.Value), t.Content.Text())
	switch speaker := cmp.Or(t.From, t.Role); roleOf(speaker) {
	case "system":
		b.AddSystem(text)
	case "user":
		if output, ok := cutResultMark(text); ok && isAwaited(b.Events) {
			addResults(b, output)
		} else if strings.TrimSpace(text) != "" {
			b.Add(session.Event{Kind: session.Human, Text: text})
		}
	case "assistant":
		words, calls := cutCalls(withoutReasoning(text))
		for i := range t.ToolCalls {
			calls = append(calls, t.ToolCalls[i].Event())
		}
		if words != "" || len(calls) == 0 {
			b.Add(session.Event{Kind: session.Assistant, Text: words})
		}
		b.Events = append(b.Events, calls...)
	case "call":
		text = withoutReasoning(text)
		if _, calls := cutCalls(text); len(calls) > 0 {
			b.Events = append(b.Events, calls...)
		} else {
			b.Events = append(b.Events, callsOf(text)...)
		}
	case "result":
		addResults(b, text)
	default:
		unknown(speaker)
	}
}

// textOf spells out a value that was left as data.
func textOf(value jsontext.Value) string {
	switch value.Kind() {
	case 0, 'n':
		return ""
	case '"':
		return logfile.Unquote(value)
	}
	return logfile.Compact(value)
}

func isAwaited(events []session.Event) bool {
	return len(events) > 0 && (events[len(events)-1].Kind == session.ToolCall || events[len(events)-1].Kind == session.ToolResult)
}

// cutResultMark knows a result in a user's turn, where a chat template has no
// role for tools.
func cutResultMark(text string) (output string, ok bool) {
	text = strings.TrimSpace(text)
	for _, mark := range []string{"FUNCTION RESPONSE:", "OBSERVATION:", "Observation:"} {
		if output, ok := strings.CutPrefix(text, mark); ok {
			return strings.TrimSpace(output), true
		}
	}
	if strings.HasPrefix(text, "EXECUTION RESULT of [") {
		_, output, _ = strings.Cut(text, "]:")
		return strings.TrimSpace(output), true
	}
	return text, strings.HasPrefix(text, "<tool_response>")
}

// addResults pairs by order, since the calls have no ids.
func addResults(b *timeline.Builder, text string) {
	outputs := []string{text}
	if strings.HasPrefix(strings.TrimSpace(text), "<tool_response>") {
		_, outputs = cutTags(text, "<tool_response>", "</tool_response>")
	} else if calls := openCalls(b.Events); calls > 1 { // calls that were made together get one list
		var list []jsontext.Value
		if logfile.Unmarshal([]byte(text), &list) == nil && len(list) == calls {
			outputs = nil
			for _, output := range list {
				outputs = append(outputs, textOf(output))
			}
		}
	}
	for _, output := range outputs {
		b.Add(chat.Result("", chat.Plain(unwrapped(output)), nil))
	}
}

func openCalls(events []session.Event) (n int) {
	for n < len(events) && events[len(events)-1-n].Kind == session.ToolCall {
		n++
	}
	return n
}

// unwrapped takes the output from {"name": tool, "content": output}.
func unwrapped(output string) string {
	var content string
	var hasName, hasContent, isData bool
	_, ok := logfile.EachField([]byte(output), func(field string, value jsontext.Value) {
		switch field {
		case "content", "results":
			content, hasContent = textOf(value), true
		case "name":
			hasName = true
		case "tool_call_id":
		default:
			isData = true
		}
	})
	if ok && hasName && hasContent && !isData {
		return content
	}
	return output
}
