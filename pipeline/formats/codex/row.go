package codex

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
)

// A row has its item in Payload or, in the old shape, is the item itself.
type row struct {
	item

	Payload *item `json:"payload"`
}

// An item has the fields of every header, response item and event that is read.
type item struct {
	Type      string       `json:"type"`
	ID        logfile.Text `json:"id"`
	Timestamp logfile.Time `json:"timestamp"`

	Dir            string       `json:"cwd"`
	Model          string       `json:"model"`
	TurnID         string       `json:"turn_id"`
	Source         source       `json:"source"`
	ParentThreadID string       `json:"parent_thread_id"`
	Instructions   logfile.Text `json:"instructions"`
	Base           struct {
		Text string `json:"text"`
	} `json:"base_instructions"`

	Role    string       `json:"role"`
	Content chat.Content `json:"content"`
	Message logfile.Text `json:"message"`
	Reason  logfile.Text `json:"reason"`
	Item    *item        `json:"item"`

	Name      string         `json:"name"`
	CallID    string         `json:"call_id"`
	Arguments jsontext.Value `json:"arguments"`
	Input     jsontext.Value `json:"input"`
	Action    jsontext.Value `json:"action"`
	Output    chat.Content   `json:"output"`
	Success   *bool          `json:"success"`
	Result    struct {
		Err jsontext.Value `json:"Err"`
		OK  struct {
			IsError bool `json:"isError"`
		} `json:"Ok"`
	} `json:"result"`

	Info struct {
		Total usage `json:"total_token_usage"`
		Last  usage `json:"last_token_usage"`
	} `json:"info"`
}

type usage struct {
	Input  int64 `json:"input_tokens"` // with the cached ones
	Cached int64 `json:"cached_input_tokens"`
	Output int64 `json:"output_tokens"`
	Total  int64 `json:"total_tokens"`
}

// source is a word such as "cli", or an object that names a subagent's parent.
type source struct{ parentID string }

func (s *source) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if d.PeekKind() != '{' {
		return d.SkipValue()
	}
	var fields struct {
		Subagent struct {
			Spawn struct {
				ParentThreadID string `json:"parent_thread_id"`
			} `json:"thread_spawn"`
		} `json:"subagent"`
	}
	err := json.UnmarshalDecode(d, &fields)
	s.parentID = fields.Subagent.Spawn.ParentThreadID
	return err
}
