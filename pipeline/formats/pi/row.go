package pi

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
)

type row struct {
	Type      string       `json:"type"`
	ID        string       `json:"id"`
	Timestamp logfile.Time `json:"timestamp"`
	Message   message      `json:"message"`

	Dir        string       `json:"cwd"`
	Name       string       `json:"name"`
	Summary    string       `json:"summary"`
	CustomType string       `json:"customType"`
	Content    chat.Content `json:"content"`
	Usage      usage        `json:"usage"` // of a call that is no answer, such as a compaction
}

type message struct {
	Role    string  `json:"role"`
	Content content `json:"content"`

	Provider     string `json:"provider"`
	Model        string `json:"model"`
	Usage        usage  `json:"usage"`
	StopReason   string `json:"stopReason"`
	ErrorMessage string `json:"errorMessage"`

	ToolCallID string  `json:"toolCallId"`
	ToolName   string  `json:"toolName"`
	IsError    bool    `json:"isError"`
	Details    details `json:"details"`

	// A person's own shell command.
	Command string `json:"command"`
	Output  string `json:"output"`

	Summary    string `json:"summary"`
	Provenance struct {
		Kind string `json:"kind"`
	} `json:"provenance"`
}

// content is a string or a list of blocks, among which a call has arguments.
type content struct {
	chat.Content
}

func (c *content) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if d.PeekKind() != '[' {
		return c.Content.UnmarshalJSONFrom(d)
	}
	type block struct {
		chat.Block
		Arguments jsontext.Value `json:"arguments"`
	}
	blocks, err := logfile.Objects(d, func(b *block) bool { return b.Type != "" && b.Type != "thinking" })
	c.Content = make(chat.Content, len(blocks))
	for i := range blocks {
		if c.Content[i] = blocks[i].Block; len(blocks[i].Arguments) > 0 {
			c.Content[i].Input = blocks[i].Arguments
		}
	}
	return err
}

type usage struct {
	Input      int64 `json:"input"`
	Output     int64 `json:"output"`
	CacheRead  int64 `json:"cacheRead"`
	CacheWrite int64 `json:"cacheWrite"`
	Cost       struct {
		Total float64 `json:"total"`
	} `json:"cost"`
}

// details is the tool's own, and so can be any value.
type details struct {
	Status    logfile.Text `json:"status"`
	ExitCode  logfile.Text `json:"exitCode"`
	SessionID logfile.Text `json:"sessionId"`
}

func (t *details) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if d.PeekKind() != '{' {
		return d.SkipValue()
	}
	type fields details
	return json.UnmarshalDecode(d, (*fields)(t))
}
