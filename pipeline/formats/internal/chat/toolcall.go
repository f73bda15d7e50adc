package chat

import (
	"bytes"
	"cmp"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
	"github.com/vitals/vitals/pipeline/formats/internal/timeline"
	"github.com/vitals/vitals/scoring/session"
)

// A ToolCall is an entry of an OpenAI message's tool_calls.
type ToolCall struct {
	ID       logfile.Text `json:"id"`
	Function Function     `json:"function"`
	Custom   Function     `json:"custom"`

	// Some writers leave out the function object.
	Name      string         `json:"name"`
	Arguments jsontext.Value `json:"arguments"`
	Args      jsontext.Value `json:"args"`
}

// A Function names a tool and its input.
type Function struct {
	Name      string         `json:"name"`
	Arguments jsontext.Value `json:"arguments"`
	Input     jsontext.Value `json:"input"`
}

// Event returns the call as an event.
func (c *ToolCall) Event() session.Event {
	var input jsontext.Value
	for _, value := range []jsontext.Value{c.Function.Arguments, c.Custom.Input, c.Arguments, c.Args} {
		if len(value) > 0 && !bytes.Equal(value, []byte("null")) {
			input = value
			break
		}
	}
	return timeline.Call(string(c.ID), cmp.Or(c.Function.Name, c.Custom.Name, c.Name), input)
}
