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

	Payload item `json:"payload"`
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
	ForkedFromID   string       `json:"forked_from_id"`
	Instructions   logfile.Text `json:"instructions"`
	Base           struct {
		Text string `json:"text"`
	} `json:"base_instructions"`

	Role    string       `json:"role"`
	Content chat.Content `json:"content"`
	Message logfile.Text `json:"message"`
	Reason  logfile.Text `json:"reason"`
	Item    struct {
		Type    string       `json:"type"`
		Content chat.Content `json:"content"`
	} `json:"item"`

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

// reportsFailure is for the events that end an MCP call or a patch.
func (it *item) reportsFailure() bool {
	hasError := len(it.Result.Err) > 0 && it.Result.Err.Kind() != 'n'
	return hasError || it.Result.OK.IsError || (it.Success != nil && !*it.Success)
}

type usage struct {
	Input  int64 `json:"input_tokens"` // with the cached ones
	Cached int64 `json:"cached_input_tokens"`
	Output int64 `json:"output_tokens"`
	Total  int64 `json:"total_tokens"`
}

// source is a word such as "cli", or an object that says it is a subagent.
// Codex's own subagents, such as the reviewer, name no parent there.
type source struct {
	isSubagent bool
	parentID   string
}

func (s *source) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if d.PeekKind() != '{' {
		return d.SkipValue()
	}
	var fields struct {
		Subagent jsontext.Value `json:"subagent"`
	}
	if err := json.UnmarshalDecode(d, &fields); err != nil || len(fields.Subagent) == 0 {
		return err
	}
	var subagent struct {
		Spawn struct {
			ParentThreadID string `json:"parent_thread_id"`
		} `json:"thread_spawn"`
	}
	err := logfile.Unmarshal(fields.Subagent, &subagent)
	s.isSubagent, s.parentID = fields.Subagent.Kind() != 'n', subagent.Spawn.ParentThreadID
	return err
}
