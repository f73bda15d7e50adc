package timeline

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
	"github.com/vitals/vitals/scoring/session"
)

// Call returns the event for a tool call. input is a JSON object, or a JSON
// string that holds an object or free text.
func Call(callID, tool string, input jsontext.Value) session.Event {
	call := session.Event{Kind: session.ToolCall, CallID: callID, Tool: tool}
	switch input.Kind() {
	case '"':
		call.Text = logfile.Unquote(input)
		input = []byte(call.Text)
	case 0, 'n':
	case '{':
	default:
		call.Text = logfile.Compact(input)
	}

	var args []session.Arg
	rest, ok := logfile.EachField(input, func(name string, value jsontext.Value) {
		args = append(args, argOf(name, value))
	})
	if ok && len(bytes.TrimSpace(rest)) == 0 {
		call.Text, call.Args = "", args
	}
	return call
}

func argOf(name string, value jsontext.Value) session.Arg {
	if value.Kind() == '"' {
		return session.Arg{Name: name, Value: logfile.Unquote(value)}
	}
	return session.Arg{Name: name, Value: logfile.Compact(value), IsJSON: true}
}
