package script

import (
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/vitals/vitals/scoring/session"
)

type object = map[string]any

// ClaudeCode renders the log as a transcript of Claude Code. More steps only
// add lines at its end.
func (l *Log) ClaudeCode() string {
	var lines strings.Builder
	rows := 0
	row := func(role string, content any, extra object) {
		message := object{"role": role, "content": content}
		if role == "assistant" {
			usage := object{"input_tokens": 100, "output_tokens": 10, "cache_read_input_tokens": 1000}
			message["id"], message["model"], message["usage"] = fmt.Sprint("msg-", rows), l.Model, usage
		}
		fields := object{
			"type": role, "message": message, "sessionId": l.ID, "cwd": l.Dir, "version": "2.1.0",
			"uuid": fmt.Sprint("row-", rows), "parentUuid": fmt.Sprint("row-", rows-1),
		}
		if l.ParentID != "" {
			fields["sessionId"], fields["agentId"], fields["isSidechain"] = l.ParentID, l.ID, true
		}
		l.stamp(fields, rows)
		maps.Copy(fields, extra)
		lines.WriteString(encode(fields) + "\n")
		rows++
	}

	for i, s := range l.steps {
		switch id := fmt.Sprint("call-", i); s.kind {
		case session.Human:
			row("user", s.text, nil)
		case session.Assistant:
			row("assistant", []object{{"type": "text", "text": s.text}}, nil)
		default:
			row("assistant", []object{{"type": "tool_use", "id": id, "name": s.tool, "input": s.input}}, nil)
			row("user", []object{{"type": "tool_result", "tool_use_id": id, "content": s.text, "is_error": s.isError}},
				object{"toolUseResult": object{"stdout": s.text}})
		}
	}
	return lines.String()
}

// OpenAI renders the log as one line: an object with chat messages.
func (l *Log) OpenAI() string {
	var messages []object
	for i, s := range l.steps {
		switch id := fmt.Sprint("call-", i); s.kind {
		case session.Human:
			messages = append(messages, object{"role": "user", "content": s.text})
		case session.Assistant:
			messages = append(messages, object{"role": "assistant", "content": s.text})
		default:
			call := object{"id": id, "type": "function", "function": object{"name": s.tool, "arguments": encode(s.input)}}
			messages = append(messages,
				object{"role": "assistant", "tool_calls": []object{call}},
				object{"role": "tool", "tool_call_id": id, "content": s.text, "is_error": s.isError})
		}
	}
	record := object{"id": l.ID, "model": l.Model, "cwd": l.Dir, "messages": messages}
	l.stamp(record, 0)
	return encode(record) + "\n"
}

func (l *Log) stamp(fields object, row int) {
	if !l.Start.IsZero() {
		fields["timestamp"] = l.Start.Add(time.Duration(row) * time.Second).Format(time.RFC3339Nano)
	}
}

func encode(value any) string {
	data, err := json.Marshal(value, json.Deterministic(true))
	if err != nil {
		panic(fmt.Sprintf("script: a value isn't JSON: %v", err))
	}
	return string(data)
}
