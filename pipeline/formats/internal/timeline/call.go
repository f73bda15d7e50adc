package timeline

import (
	"bytes"
	"strings"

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
		call.Text = string(input)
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
		return session.Arg{Name: name, Value: strings.ReplaceAll(logfile.Unquote(value), "\x00", "")}
	}
	// Spacing and escapes differ by writer, and mean nothing.
	compact := value.Clone()
	_ = compact.Format(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)) // it has just been parsed
	return session.Arg{Name: name, Value: string(compact), IsJSON: true}
}
