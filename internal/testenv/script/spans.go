package script

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/vitals/vitals/scoring/session"
)

// A Span is an OpenTelemetry span. Its ids can be any words.
type Span struct {
	Trace, ID, Parent string
	Start, End        time.Time
	// Error is the message of a failed span.
	Error string
	// A value is a string, a number, a bool, or a []any or map[string]any of such values.
	Attributes, Resource map[string]any
	Events               []SpanEvent
}

// A SpanEvent is something that happened during a span.
type SpanEvent struct {
	Name       string
	Attributes map[string]any
}

// Spans renders the log in the GenAI conventions, in the order in which an SDK
// exports them. Each turn is a trace, and only its root has the log's id and
// the agent's name, which is "shop-agent".
func (l *Log) Spans() (spans []Span) {
	var history []object
	var root Span
	now := l.Start
	add := func(attributes object, failure string) {
		spans = append(spans, Span{
			Trace: root.Trace, ID: fmt.Sprint(len(spans)), Parent: root.ID, Start: now.Add(time.Second), End: now.Add(2 * time.Second),
			Attributes: attributes, Resource: root.Resource, Error: failure,
		})
		now = now.Add(2 * time.Second)
	}
	answer := func(part object) {
		message := object{"role": "assistant", "parts": []object{part}}
		add(object{
			"gen_ai.operation.name": "chat", "gen_ai.response.model": l.Model, "gen_ai.usage.input_tokens": 100, "gen_ai.usage.output_tokens": 10,
			"gen_ai.input.messages": encode(history), "gen_ai.output.messages": encode([]object{message}),
		}, "")
		history = append(history, message)
	}
	endTurn := func() {
		if root.End = now; root.Start.Before(now) && root.ID != "" {
			spans = append(spans, root)
		}
	}

	for i, s := range l.steps {
		switch id := fmt.Sprint("call-", i); s.kind {
		case session.Human:
			endTurn()
			history = append(history, object{"role": "user", "parts": []object{{"type": "text", "content": s.text}}})
			root = Span{
				Trace: fmt.Sprint(l.ID, "/", i), ID: "root", Start: now, Resource: object{"service.name": "shop"},
				Attributes: object{"gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": "shop-agent", "gen_ai.conversation.id": l.ID},
			}
		case session.Assistant:
			answer(object{"type": "text", "content": s.text})
		default:
			answer(object{"type": "tool_call", "id": id, "name": s.tool, "arguments": s.input})
			add(object{
				"gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": s.tool, "gen_ai.tool.call.id": id,
				"gen_ai.tool.call.arguments": encode(s.input), "gen_ai.tool.call.result": s.text,
			}, map[bool]string{true: "The tool failed."}[s.isError])
			history = append(history, object{"role": "tool", "parts": []object{{"type": "tool_call_response", "id": id, "response": s.text}}})
		}
	}
	endTurn()
	return spans
}

// OTLP renders spans as one request in OTLP's JSON, on one line.
func OTLP(spans ...Span) string {
	hexID := func(word string, size int) string {
		return fmt.Sprintf("%.*x", size, sha256.Sum256([]byte(word)))
	}
	resources := []object{}
	for _, s := range spans {
		span := object{
			"traceId": hexID(s.Trace, 16), "spanId": hexID(s.ID, 8), "attributes": keyValues(s.Attributes),
			"startTimeUnixNano": fmt.Sprint(s.Start.UnixNano()), "endTimeUnixNano": fmt.Sprint(s.End.UnixNano()),
		}
		if s.Parent != "" {
			span["parentSpanId"] = hexID(s.Parent, 8)
		}
		if s.Error != "" {
			span["status"] = object{"code": 2, "message": s.Error}
		}
		var events []object
		for _, e := range s.Events {
			events = append(events, object{"name": e.Name, "attributes": keyValues(e.Attributes)})
			span["events"] = events
		}
		resources = append(resources, object{"resource": object{"attributes": keyValues(s.Resource)}, "scopeSpans": []object{{"spans": []object{span}}}})
	}
	return encode(object{"resourceSpans": resources}) + "\n"
}

// OTLPLines renders each span as a request of its own.
func OTLPLines(spans ...Span) string {
	var lines strings.Builder
	for _, s := range spans {
		lines.WriteString(OTLP(s))
	}
	return lines.String()
}

func keyValues(values object) (pairs []object) {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		pairs = append(pairs, object{"key": key, "value": anyValue(values[key])})
	}
	return pairs
}

func anyValue(value any) object {
	switch v := value.(type) {
	case int:
		return object{"intValue": fmt.Sprint(v)}
	case float64:
		return object{"doubleValue": v}
	case bool:
		return object{"boolValue": v}
	case object:
		return object{"kvlistValue": object{"values": keyValues(v)}}
	case []any:
		var items []object
		for _, item := range v {
			items = append(items, anyValue(item))
		}
		return object{"arrayValue": object{"values": items}}
	}
	return object{"stringValue": value}
}
