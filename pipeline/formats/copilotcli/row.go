package copilotcli

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
)

type row struct {
	Type      string       `json:"type"`
	ID        string       `json:"id"`
	AgentID   string       `json:"agentId"`
	Timestamp logfile.Time `json:"timestamp"`
	Data      data         `json:"data"`
}

// data has the fields that are read, of every type of row.
type data struct {
	SessionID string `json:"sessionId"`
	Context   struct {
		Dir string `json:"cwd"`
	} `json:"context"`
	Title            string `json:"title"`
	AgentDisplayName string `json:"agentDisplayName"`
	ParentToolCallID string `json:"parentToolCallId"`

	SelectedModel string `json:"selectedModel"`
	NewModel      string `json:"newModel"`
	Model         string `json:"model"`

	Content        logfile.Text             `json:"content"`
	Source         logfile.Text             `json:"source"`
	IsContinuation bool                     `json:"isAutopilotContinuation"`
	Attachments    logfile.List[attachment] `json:"attachments"`
	Requests       logfile.List[request]    `json:"toolRequests"`

	ToolCallID      string         `json:"toolCallId"`
	ToolName        string         `json:"toolName"`
	Arguments       jsontext.Value `json:"arguments"`
	IsUserRequested bool           `json:"isUserRequested"`
	Success         *bool          `json:"success"`
	Error           failure        `json:"error"`
	Result          struct {
		Content logfile.Text `json:"content"`
		Kind    string       `json:"kind"` // of the answer to a request for permission
	} `json:"result"`
	Shell struct {
		ExitCode logfile.Text `json:"exitCode"`
	} `json:"shellExecution"`

	Message logfile.Text `json:"message"`
	Reason  logfile.Text `json:"reason"`
	Summary string       `json:"summaryContent"`

	OutputTokens int64  `json:"outputTokens"`
	Usage        usage  `json:"usage"`
	Models       models `json:"modelMetrics"`
}

type attachment struct {
	Type     string    `json:"type"`
	MIMEType string    `json:"mimeType"`
	Length   int64     `json:"byteLength"`
	Size     chat.Size `json:"data"`
}

type request struct {
	ID        string         `json:"toolCallId"`
	Name      string         `json:"name"`
	Arguments jsontext.Value `json:"arguments"`
}

// failure is an object on a tool's result, and mere text on other rows.
type failure struct {
	Message string       `json:"message"`
	Code    logfile.Text `json:"code"`
}

func (f *failure) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if d.PeekKind() != '{' {
		return d.SkipValue()
	}
	type fields failure
	return json.UnmarshalDecode(d, (*fields)(f))
}
