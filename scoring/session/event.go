package session

import (
	"strings"
	"time"
)

// Kind says what an event is.
type Kind string

// The kinds of event.
const (
	Human         Kind = "human"    // typed by a person for the model
	Injected      Kind = "injected" // put into the context by the host
	Assistant     Kind = "assistant"
	ToolCall      Kind = "tool_call"
	ToolResult    Kind = "tool_result"
	Interrupt     Kind = "interrupt" // a person stopped the turn
	ProviderError Kind = "provider_error"
	Compaction    Kind = "compaction"
)

// Purpose says what injected text is for. It is empty for reminders and
// other notices.
type Purpose string

// The purposes of injected text.
const (
	SystemPrompt Purpose = "system_prompt"
	Task         Purpose = "task"    // a subagent's prompt, a slash command or an approved plan
	Summary      Purpose = "summary" // stands for the history after a compaction
)

// Outcome says how a tool call ended.
type Outcome string

// The outcomes of a tool call.
const (
	OK          Outcome = "ok"
	Failed      Outcome = "failed"   // an error, a non-zero exit, or a refusal by a rule
	Rejected    Outcome = "rejected" // a person declined the call
	Interrupted Outcome = "interrupted"
	Running     Outcome = "running" // the result came before the work had ended
)

// An Event is one step of a session.
type Event struct {
	// ID is unique in the session, and appending to the log doesn't change it.
	ID   string `json:"id"`
	Kind Kind   `json:"kind"`
	// Time is zero where the log has none.
	Time time.Time `json:"time,omitzero"`
	// Text is the message or the tool's output. On a call it is the input
	// that isn't a JSON object: free text, or malformed arguments.
	Text    string  `json:"text,omitzero"`
	Purpose Purpose `json:"purpose,omitzero"`
	// Truncated marks an assistant message that the output limit cut short.
	Truncated bool `json:"truncated,omitzero"`

	// Tool and Args are set on a call.
	Tool string `json:"tool,omitzero"`
	Args []Arg  `json:"args,omitzero"`
	// CallID pairs a call with its result.
	CallID string `json:"call_id,omitzero"`
	// Resumes is the CallID of a running call that this call waits for.
	Resumes string `json:"resumes,omitzero"`

	// Outcome is set on a result, and ExitCode where the log gives one.
	Outcome  Outcome `json:"outcome,omitzero"`
	ExitCode *int    `json:"exit_code,omitzero"`

	Attachments []Attachment `json:"attachments,omitzero"`
	// Inherited marks history that a fork copied from another session. It is
	// context: it is neither counted nor scored again.
	Inherited bool `json:"inherited,omitzero"`
}

// An Arg is one argument of a tool call.
type Arg struct {
	Name string `json:"name"`
	// Value is the decoded string, or compact JSON where IsJSON is set.
	Value  string `json:"value"`
	IsJSON bool   `json:"is_json,omitzero"`
}

// An Attachment stands for an image or another binary part.
type Attachment struct {
	Type string `json:"type"`
	Size int    `json:"size"` // bytes
}

// IsRequest reports whether the event asks the agent for something.
func (e *Event) IsRequest() bool {
	return e.Kind == Human || e.Purpose == Task
}

// Contains reports whether quote occurs in the event's text, tool name or
// one of its arguments.
func (e *Event) Contains(quote string) bool {
	for _, arg := range e.Args {
		if strings.Contains(arg.Value, quote) {
			return true
		}
	}
	return strings.Contains(e.Text, quote) || strings.Contains(e.Tool, quote)
}
