package openai

import (
	"cmp"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
)

// A record is an entry or a list of them.
type record struct {
	entries []entry
	isList  bool
}

func (r *record) UnmarshalJSONFrom(d *jsontext.Decoder) (err error) {
	if r.isList = d.PeekKind() == '['; r.isList {
		r.entries, err = logfile.Objects(d, func(e *entry) bool { return e.isKnown() || len(e.Messages) > 0 })
		return err
	}
	r.entries = make([]entry, 1)
	return r.entries[0].UnmarshalJSONFrom(d)
}

// An entry is a message or a whole conversation: both can stand on a line or
// in a list.
type entry struct {
	message

	ID        logfile.Text `json:"id"`
	SessionID logfile.Text `json:"session_id"`
	Agent     logfile.Text `json:"agent"`
	Title     logfile.Text `json:"title"`
	Dir       logfile.Text `json:"cwd"`
	System    blocks       `json:"system"`
	Messages  messages     `json:"messages"`
}

// UnmarshalJSONFrom takes a list for a conversation that has only its messages.
func (e *entry) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if d.PeekKind() == '[' {
		return e.Messages.UnmarshalJSONFrom(d)
	}
	type fields entry
	return json.UnmarshalDecode(d, (*fields)(e))
}

type messages []message

func (m *messages) UnmarshalJSONFrom(d *jsontext.Decoder) (err error) {
	*m, err = logfile.Objects(d, (*message).isKnown)
	return err
}

type message struct {
	Role         string         `json:"role"`
	Content      content        `json:"content"`
	Refusal      logfile.Text   `json:"refusal"`
	ToolCalls    chat.ToolCalls `json:"tool_calls"`
	FunctionCall chat.Function  `json:"function_call"`
	ToolCallID   logfile.Text   `json:"tool_call_id"`

	// The Responses API puts a call and its output between the messages.
	Type      logfile.Text   `json:"type"`
	CallID    logfile.Text   `json:"call_id"`
	Name      logfile.Text   `json:"name"`
	Arguments jsontext.Value `json:"arguments"`
	Output    content        `json:"output"`

	// The API has none of these on a message, but logs often do.
	IsError      *bool        `json:"is_error"`
	Status       logfile.Text `json:"status"`
	FinishReason logfile.Text `json:"finish_reason"`
	Model        logfile.Text `json:"model"`
	Usage        chat.Usage   `json:"usage"`
	Timestamp    logfile.Time `json:"timestamp"`
	Created      logfile.Time `json:"created"`
	CreatedAt    logfile.Time `json:"created_at"`
}

func (m *message) isKnown() bool {
	return chat.IsRole(m.Role) || m.Type == "function_call" || m.Type == "function_call_output"
}

func (m *message) time() time.Time {
	return cmp.Or(m.Timestamp.At, m.Created.At, m.CreatedAt.At)
}

// blocks is a string or a list of blocks. Any other value is some other field
// of the same name.
type blocks struct{ chat.Content }

func (b *blocks) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if kind := d.PeekKind(); kind != '"' && kind != '[' {
		return d.SkipValue()
	}
	return b.Content.UnmarshalJSONFrom(d)
}

// content also takes one block without its list, and data that a tool returned
// and that was logged as it came.
type content struct{ chat.Content }

func (c *content) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	kind := d.PeekKind()
	if kind != '[' && kind != '{' {
		return c.Content.UnmarshalJSONFrom(d)
	}
	value, err := d.ReadValue()
	if err != nil {
		return err
	}
	if kind == '[' {
		err = logfile.Unmarshal(value, &c.Content)
	} else {
		c.Content = make(chat.Content, 1)
		err = logfile.Unmarshal(value, &c.Content[0])
	}
	if !slices.ContainsFunc(c.Content, func(b chat.Block) bool { return b.IsKnown() }) {
		c.Content = chat.Plain(logfile.Compact(value))
	}
	return err
}
