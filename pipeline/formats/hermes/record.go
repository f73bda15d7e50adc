package hermes

import (
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
)

// A record is a row of the sessions table with its messages. The columns that
// identify people have no field here, and so are never read.
type record struct {
	header
	usage

	Model        string    `json:"model"`
	SystemPrompt string    `json:"system_prompt"`
	Dir          string    `json:"cwd"`
	Title        string    `json:"title"`
	Messages     []message `json:"messages"`

	// lastUpdated is set for a snapshot, whose messages have no times.
	lastUpdated time.Time
}

// A header says how a record is related to others.
type header struct {
	ID        string       `json:"id"`
	Source    string       `json:"source"`
	ParentID  string       `json:"parent_session_id"`
	Origin    origin       `json:"model_config"`
	Started   logfile.Time `json:"started_at"`
	Ended     logfile.Time `json:"ended_at"`
	EndReason string       `json:"end_reason"`
}

// An origin has the marks that Hermes keeps in model_config, which is JSON in
// a string. Each names the session that this one came from.
type origin struct{ branchedFrom, delegatedBy, resetFrom string }

func parseOrigin(modelConfig string) origin {
	var marks struct {
		BranchedFrom string `json:"_branched_from"`
		DelegatedBy  string `json:"_delegate_from"`
		ResetFrom    string `json:"_reset_from"`
	}
	_ = logfile.Unmarshal([]byte(modelConfig), &marks) // often empty
	return origin{marks.BranchedFrom, marks.DelegatedBy, marks.ResetFrom}
}

func (o *origin) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	value, err := d.ReadValue()
	if value.Kind() == '"' {
		value = []byte(logfile.Unquote(value))
	}
	*o = parseOrigin(string(value))
	return err
}

// A message is a row of the messages table, without the model's reasoning.
type message struct {
	Role         string         `json:"role"`
	Content      content        `json:"content"`
	ToolCalls    chat.ToolCalls `json:"tool_calls"`
	ToolCallID   logfile.Text   `json:"tool_call_id"`
	Time         logfile.Time   `json:"timestamp"`
	FinishReason string         `json:"finish_reason"`
	DisplayKind  string         `json:"display_kind"`
	// Observed is 1 on talk in a group chat that wasn't addressed to the agent.
	Observed int `json:"observed"`

	// Only the database has rows that left the model's context, or broken JSON.
	compacted, undone, damaged bool
	rowID                      int64
}

// isKnown includes the gateway's bookkeeping, which makes no event.
func (m *message) isKnown() bool { return chat.IsRole(m.Role) || m.Role == "session_meta" }

// content is text, a list of parts, or an object that a tool returned.
type content struct{ chat.Content }

// parseContent reads the content column.
func parseContent(column string) content {
	var c content
	if encoded, ok := strings.CutPrefix(column, "\x00json:"); ok && logfile.Unmarshal([]byte(encoded), &c) == nil {
		return c
	}
	return content{chat.Plain(column)}
}

func (c *content) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if kind := d.PeekKind(); kind != '{' && kind != '[' {
		return json.UnmarshalDecode(d, &c.Content)
	}
	value, err := d.ReadValue()
	if err != nil {
		return err
	}
	if c.Content = partsOf(value); c.Content == nil {
		// The database and an export escape the same value differently.
		compact := value.Clone()
		_ = compact.Format(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)) // it has just been parsed
		c.Content = chat.Plain(string(compact))
	}
	return nil
}

// partsOf returns nil for a value that is data and not the parts of a message.
func partsOf(value jsontext.Value) chat.Content {
	var result struct {
		Multimodal bool         `json:"_multimodal"`
		Parts      chat.Content `json:"content"`
	}
	var err error
	if value.Kind() == '{' {
		err = logfile.Unmarshal(value, &result)
	} else {
		err = logfile.Unmarshal(value, &result.Parts)
	}
	if err != nil || len(result.Parts) == 0 || !result.Parts[0].IsKnown() || (value.Kind() == '{' && !result.Multimodal) {
		return nil
	}
	return result.Parts
}
