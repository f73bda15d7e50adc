package chat

import (
	"bytes"
	"cmp"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
	"github.com/vitals/vitals/pipeline/formats/internal/timeline"
	"github.com/vitals/vitals/scoring/session"
)

// ToolCalls is a message's tool_calls, without the entries that are no calls.
type ToolCalls []ToolCall

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (t *ToolCalls) UnmarshalJSONFrom(d *jsontext.Decoder) (err error) {
	*t, err = logfile.Objects(d, func(c *ToolCall) bool { return c.ID != "" || c.tool() != "" })
	return err
}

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
	return timeline.Call(string(c.ID), c.tool(), input)
}

func (c *ToolCall) tool() string { return cmp.Or(c.Function.Name, c.Custom.Name, c.Name) }
