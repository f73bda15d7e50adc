package conversation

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
		r.entries, err = logfile.Objects(d, func(e *entry) bool {
			return e.isTyped() || e.Object != "" || e.Request != nil || len(e.Messages)+len(e.Items)+len(e.Input) > 0
		})
		return err
	}
	r.entries = make([]entry, 1)
	return r.entries[0].UnmarshalJSONFrom(d)
}

// An entry is whatever can stand on a line or in a list.
type entry struct {
	body

	Request  *envelope `json:"request"`
	Response *envelope `json:"response"`
}

// UnmarshalJSONFrom takes a list for a conversation that has only its messages.
func (e *entry) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if d.PeekKind() == '[' {
		return e.Messages.UnmarshalJSONFrom(d)
	}
	type fields entry
	return json.UnmarshalDecode(d, (*fields)(e))
}

// An envelope is a body, or a proxy's record of one.
type envelope struct {
	body

	Body *body `json:"body"`
}

func (e *envelope) unwrapped() *body {
	if e == nil {
		return &body{}
	}
	return cmp.Or(e.Body, &e.body)
}

// A body is a message, a conversation, a request or a response.
type body struct {
	message

	SessionID      logfile.Text `json:"session_id"`
	ConversationID logfile.Text `json:"conversation_id"`
	Agent          logfile.Text `json:"agent"`
	Title          logfile.Text `json:"title"`
	Dir            logfile.Text `json:"cwd"`
	System         blocks       `json:"system"`
	Instructions   logfile.Text `json:"instructions"`
	Messages       messages     `json:"messages"`
	Items          messages     `json:"items"`
	Follows        logfile.Text `json:"previous_response_id"`

	Object  logfile.Text `json:"object"`
	Choices logfile.List[struct {
		Message      message      `json:"message"`
		FinishReason logfile.Text `json:"finish_reason"`
	}] `json:"choices"`
	Incomplete struct {
		Reason logfile.Text `json:"reason"`
	} `json:"incomplete_details"`
}

func (b *body) sessionID() logfile.Text { return cmp.Or(b.SessionID, b.ConversationID) }

func (b *body) isRequest() bool {
	switch {
	case b.Messages.areKnown(), b.Items.areKnown():
		return true
	case b.isTyped():
		return false
	}
	return len(b.Items) > 0 || b.Input.Kind() == '[' || b.Input.Kind() == '"' && (b.Model != "" || b.hasOutput())
}

func (b *body) isResponse() bool {
	return !b.isRequest() && (b.hasOutput() || len(b.Choices) > 0 || b.Type == "message" && b.StopReason != "" || b.failure() != "")
}

// hasOutput knows a response of the Responses API. Beside chat messages, an
// output is the writer's own.
func (b *body) hasOutput() bool {
	return !b.isTyped() && len(b.Messages) == 0 && b.Output.Kind() == '['
}

// failure returns the message of an API's error.
func (b *body) failure() string {
	if b.Error.Kind() != '{' || b.isTyped() && b.Type != "error" {
		return ""
	}
	return errorMessage(b.Error)
}

func (b *body) history() messages {
	switch {
	case len(b.Messages) > 0:
		return b.Messages
	case b.Input.Kind() == '"':
		return messages{{Role: "user", Content: content{chat.Plain(logfile.Unquote(b.Input))}}}
	case len(b.Items) > 0:
		return b.Items
	}
	return decode[messages](b.Input)
}

// describe gives the draft what the body says of the whole session.
func (b *body) describe(d *draft) {
	d.ID, d.Agent = cmp.Or(string(b.ID), string(b.sessionID()), d.ID), cmp.Or(string(b.Agent), d.Agent)
	d.Title, d.Dir, d.Started = cmp.Or(string(b.Title), d.Title), cmp.Or(string(b.Dir), d.Dir), cmp.Or(b.time(), d.Started)
	d.model, d.follows = cmp.Or(string(b.Model), d.model), cmp.Or(string(b.Follows), d.follows)
}

type messages []message

func (m *messages) UnmarshalJSONFrom(d *jsontext.Decoder) (err error) {
	*m, err = logfile.Objects(d, (*message).isTyped)
	return err
}

func (m messages) areKnown() bool {
	return slices.ContainsFunc(m, func(m message) bool { return chat.IsRole(m.Role) || isItem(m.Type) })
}

type message struct {
	item

	Role         string         `json:"role"`
	Content      content        `json:"content"`
	Refusal      logfile.Text   `json:"refusal"`
	ToolCalls    chat.ToolCalls `json:"tool_calls"`
	FunctionCall chat.Function  `json:"function_call"`
	ToolCallID   logfile.Text   `json:"tool_call_id"`

	// A request has none of these on a message, but logs often do.
	IsError      *bool        `json:"is_error"`
	FinishReason logfile.Text `json:"finish_reason"`
	StopReason   logfile.Text `json:"stop_reason"`
	Model        logfile.Text `json:"model"`
	Usage        chat.Usage   `json:"usage"`
	Timestamp    logfile.Time `json:"timestamp"`
	Created      logfile.Time `json:"created"`
	CreatedAt    logfile.Time `json:"created_at"`
}

// isTyped tells a message or an item, known or not, from a writer's note.
func (m *message) isTyped() bool { return m.Role != "" || m.Type != "" }

func (m *message) time() time.Time {
	return cmp.Or(m.Timestamp.At, m.Created.At, m.CreatedAt.At)
}

// decode reads a field whose type depends on the fields beside it.
func decode[T any](value jsontext.Value) (v T) {
	if len(value) > 0 {
		_ = logfile.Unmarshal(value, &v) // it has been parsed before
	}
	return v
}
