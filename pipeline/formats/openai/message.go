package openai

import (
	"cmp"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
	"github.com/vitals/vitals/pipeline/formats/internal/outcome"
	"github.com/vitals/vitals/pipeline/formats/internal/timeline"
	"github.com/vitals/vitals/scoring/session"
)

type message struct {
	Role         string          `json:"role"`
	Content      content         `json:"content"`
	Refusal      logfile.Text    `json:"refusal"`
	ToolCalls    []chat.ToolCall `json:"tool_calls"`
	FunctionCall *chat.ToolCall  `json:"function_call"`
	ToolCallID   logfile.Text    `json:"tool_call_id"`

	// The API has none of these on a message, but logs often do.
	IsError      *bool        `json:"is_error"`
	Status       logfile.Text `json:"status"`
	FinishReason logfile.Text `json:"finish_reason"`
	Model        logfile.Text `json:"model"`
	Usage        usage        `json:"usage"`
	Timestamp    logfile.Time `json:"timestamp"`
	Created      logfile.Time `json:"created"`
	CreatedAt    logfile.Time `json:"created_at"`
}

// content also takes a list that isn't blocks: a tool's rows, logged as they came.
type content struct{ chat.Content }

func (c *content) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if d.PeekKind() != '[' {
		return json.UnmarshalDecode(d, &c.Content)
	}
	value, err := d.ReadValue()
	if err != nil {
		return err
	}
	err = logfile.Unmarshal(value, &c.Content)
	if len(c.Content) > 0 && !c.Content[0].IsKnown() {
		c.Content = chat.Plain(string(value))
	}
	return err
}

type usage struct {
	Prompt     int64 `json:"prompt_tokens"`
	Completion int64 `json:"completion_tokens"`
	Details    struct {
		Cached int64 `json:"cached_tokens"`
	} `json:"prompt_tokens_details"`
}

func (u usage) tokens() session.Tokens {
	return session.Tokens{Input: max(u.Prompt-u.Details.Cached, 0), Output: u.Completion, CacheRead: u.Details.Cached}
}

func (m *message) time() time.Time {
	return cmp.Or(m.Timestamp.At, m.Created.At, m.CreatedAt.At)
}

func (m *message) addTo(b *timeline.Builder) {
	first := len(b.Events)
	text, attachments := m.Content.Text(), m.Content.Attachments()

	switch strings.ToLower(m.Role) {
	case "system", "developer":
		injected := session.Event{Kind: session.Injected, Text: text}
		if len(b.Events) == 0 || b.Events[len(b.Events)-1].Purpose == session.SystemPrompt {
			injected.Purpose = session.SystemPrompt
		}
		b.Add(injected)
	case "user":
		m.addResultBlocks(b)
		if strings.TrimSpace(text) != "" || len(attachments) > 0 {
			b.Add(session.Event{Kind: session.Human, Text: text, Attachments: attachments})
		}
	case "assistant":
		m.addAnswer(b, cmp.Or(text, string(m.Refusal)))
	case "tool", "function":
		failed := m.IsError
		if m.Status == "error" {
			failed = new(true)
		}
		b.Add(result(string(m.ToolCallID), m.Content.Content, failed))
	}
	for i := first; i < len(b.Events); i++ {
		b.Events[i].Time = m.time()
	}
}

func (m *message) addAnswer(b *timeline.Builder, text string) {
	b.AnsweredBy(string(m.Model))
	b.Tokens = b.Tokens.Plus(m.Usage.tokens())

	var calls []session.Event
	for _, block := range m.Content.Content {
		if block.Type == "tool_use" {
			calls = append(calls, timeline.Call(block.ID, block.Name, block.Input))
		}
	}
	for i := range m.ToolCalls {
		calls = append(calls, m.ToolCalls[i].Event())
	}
	if m.FunctionCall != nil && len(calls) == 0 {
		calls = append(calls, m.FunctionCall.Event())
	}

	// With no call, even an empty answer is an answer.
	if strings.TrimSpace(text) != "" || len(calls) == 0 {
		b.Add(session.Event{
			Kind: session.Assistant, Text: text, Attachments: m.Content.Attachments(), Truncated: m.FinishReason == "length",
		})
	}
	for _, call := range calls {
		b.Add(call)
	}
}

// addResultBlocks reads Anthropic's results, which come in a user message.
func (m *message) addResultBlocks(b *timeline.Builder) {
	for _, block := range m.Content.Content {
		if block.Type == "tool_result" {
			b.Add(result(block.ToolUseID, block.Content, block.IsError))
		}
	}
}

// result trusts a flag that says failed. One that says otherwise is often a
// harness's default, so an exit code still counts.
func result(callID string, body chat.Content, failed *bool) session.Event {
	e := outcome.Result(callID, body.Text())
	e.Attachments = body.Attachments()
	switch {
	case failed == nil:
	case *failed:
		e.Outcome = session.Failed
	case e.ExitCode == nil:
		e.Outcome = session.OK
	}
	return e
}
