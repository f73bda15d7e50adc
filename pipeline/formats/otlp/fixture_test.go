package otlp

import (
	"encoding/json"
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/vitals/vitals/internal/testenv/script"
	"github.com/vitals/vitals/pipeline/formats/internal/logtest"
	"github.com/vitals/vitals/scoring/session"
)

type object = map[string]any

// at returns a span of the trace "t" that runs between two seconds.
func at(id string, start, end int, attributes object) script.Span {
	second := func(n int) time.Time { return time.Date(2026, 3, 1, 9, 0, n, 0, time.UTC) }
	return script.Span{Trace: "t", ID: id, Start: second(start), End: second(end), Attributes: attributes}
}

// call returns a model's span that starts at that second. Its last message is
// the output. A message is "role: text", "call id tool" or "result id text".
func call(start int, messages ...string) script.Span {
	var list []object
	for _, m := range messages {
		role, text, _ := strings.Cut(m, " ")
		id, rest, _ := strings.Cut(text, " ")
		part := object{"type": "text", "content": text}
		switch role {
		case "call":
			role, part = "assistant", object{"type": "tool_call", "id": id, "name": rest}
		case "result":
			role, part = "tool", object{"type": "tool_call_response", "id": id, "response": rest}
		}
		list = append(list, object{"role": strings.TrimSuffix(role, ":"), "parts": []object{part}})
	}
	last := len(list) - 1
	return at(fmt.Sprint("call", start), start, start+1, object{
		"gen_ai.operation.name": "chat", "gen_ai.usage.output_tokens": 1,
		"gen_ai.input.messages": asJSON(list[:last]), "gen_ai.output.messages": asJSON(list[last:]),
	})
}

func tool(start int, id, name, result string) script.Span {
	return at(fmt.Sprint("tool", start), start, start+1, object{
		"gen_ai.operation.name": "execute_tool", "gen_ai.tool.call.id": id, "gen_ai.tool.name": name, "gen_ai.tool.call.result": result,
	})
}

func failing(s script.Span, message string) script.Span {
	s.Error = message
	return with(s, "gen_ai.output.messages", "")
}

func with(s script.Span, key string, value any) script.Span {
	s.Attributes = maps.Clone(s.Attributes)
	s.Attributes[key] = value
	return s
}

func named(s script.Span, id string) script.Span { return with(s, "gen_ai.conversation.id", id) }

func under(parent, s script.Span) script.Span {
	s.Parent = parent.ID
	return s
}

func in(trace string, s script.Span) script.Span {
	s.Trace = trace
	return s
}

func of(service string, s script.Span) script.Span {
	s.Resource = object{"service.name": service}
	return s
}

func asJSON(value any) string {
	text, _ := json.Marshal(value) // plain values can't fail
	return string(text)
}

func sessionsOf(t testing.TB, spans ...script.Span) []*session.Session {
	t.Helper()
	return logtest.Sessions(t, Format, "", script.OTLPLines(spans...))
}

func sessionOf(t testing.TB, spans ...script.Span) *session.Session {
	t.Helper()
	return logtest.Session(t, Format, script.OTLPLines(spans...))
}
