package claudecode

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
)

// A row has the fields that are read. toolUseResult, a second copy of each
// result and nearly half of a log's bytes, is not one of them.
type row struct {
	Type        string       `json:"type"`
	Subtype     string       `json:"subtype"`
	UUID        string       `json:"uuid"`
	ParentUUID  string       `json:"parentUuid"`
	SessionID   string       `json:"sessionId"`
	AgentID     string       `json:"agentId"`
	IsSidechain bool         `json:"isSidechain"`
	Dir         string       `json:"cwd"`
	Timestamp   logfile.Time `json:"timestamp"`

	IsMeta           bool   `json:"isMeta"`
	IsCompactSummary bool   `json:"isCompactSummary"`
	IsAPIError       bool   `json:"isApiErrorMessage"`
	ToolDenialKind   string `json:"toolDenialKind"`
	Origin           origin `json:"origin"`

	Message struct {
		ID         string       `json:"id"`
		Model      string       `json:"model"`
		Content    chat.Content `json:"content"`
		StopReason string       `json:"stop_reason"`
		Usage      usage        `json:"usage"`
	} `json:"message"`

	Attachment struct {
		Type        string       `json:"type"`
		CommandMode string       `json:"commandMode"`
		Prompt      chat.Content `json:"prompt"`
	} `json:"attachment"`

	Error       apiError `json:"error"`
	CostUSD     *float64 `json:"costUSD"`
	CustomTitle string   `json:"customTitle"`
	AITitle     string   `json:"aiTitle"`
}

func (r *row) isMessage() bool { return r.Type == "user" || r.Type == "assistant" }

// isKnown includes the bookkeeping, which makes no event.
func (r *row) isKnown() bool {
	switch r.Type {
	case "user", "assistant", "system", "attachment", "custom-title", "ai-title",
		"progress", "summary", "task-summary", "last-prompt", "queue-operation", "mode", "permission-mode", "tag", "pr-link",
		"file-history-snapshot", "attribution-snapshot", "worktree-state", "agent-name", "agent-color", "agent-setting",
		"content-replacement", "speculation-accept", "marble-origami-commit", "marble-origami-snapshot":
		return true
	}
	return false
}

type origin struct {
	Kind string `json:"kind"`
}

type usage struct {
	Input      int64 `json:"input_tokens"`
	Output     int64 `json:"output_tokens"`
	CacheRead  int64 `json:"cache_read_input_tokens"`
	CacheWrite int64 `json:"cache_creation_input_tokens"`
}

// apiError is an object on a retry, and a mere word on other rows.
type apiError struct {
	Status logfile.Text `json:"status"`
}

func (e *apiError) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if d.PeekKind() != '{' {
		return d.SkipValue()
	}
	type fields apiError
	return json.UnmarshalDecode(d, (*fields)(e))
}
