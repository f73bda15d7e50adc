package copilotcli

import (
	"cmp"
	"strings"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/pipeline/formats/internal/hosts"
	"github.com/vitals/vitals/pipeline/formats/internal/timeline"
	"github.com/vitals/vitals/scoring/session"
)

// A thread is the conversation of the main agent or of one subagent.
type thread struct {
	*timeline.Builder
	tools

	// selected is the model in use, for the versions whose answers don't name it.
	selected     string
	outputTokens int64
	// task is a subagent's prompt until it is added. Older versions have it only
	// in the parent's call.
	task         string
	systemPrompt string
}

func newThread() *thread { return &thread{Builder: timeline.New(name), tools: newTools()} }

// add reports whether it knows the row's type.
func (t *thread) add(r *row) bool {
	first := len(t.Events)
	switch d := &r.Data; r.Type {
	case "user.message":
		t.addPrompt(d, r.AgentID != "" || d.ParentToolCallID != "")
	case "assistant.message":
		t.addAnswer(d)
	case "tool.execution_start":
		t.addTask()
		if _, requested := t.calls[d.ToolCallID]; !requested {
			t.addCall(request{d.ToolCallID, d.ToolName, d.Arguments})
		}
	case "tool.execution_complete":
		t.addResult(d)
	case "permission.completed":
		t.permissions[d.ToolCallID] = d.Result.Kind
	case "system.message":
		if text := string(d.Content); text != t.systemPrompt { // each turn can write it again
			t.systemPrompt = text
			t.Add(session.Event{Kind: session.Injected, Purpose: session.SystemPrompt, Text: text})
		}
	case "system.notification", "skill.invoked":
		t.Add(session.Event{Kind: session.Injected, Text: string(d.Content)})
	case "abort":
		if d.Reason == "autopilot_credit_limit" {
			t.Add(session.Event{Kind: session.ProviderError, Text: "Autopilot reached its credit limit."})
		} else {
			t.Add(session.Event{Kind: session.Interrupt})
		}
	case "session.error":
		t.Add(session.Event{Kind: session.ProviderError, Text: string(d.Message)})
	case "session.compaction_complete":
		t.addCompaction(d)
	case "session.model_change":
		t.selected = d.NewModel
	case "session.usage_record":
		t.Tokens = t.Tokens.Plus(d.Usage.tokens())
	default:
		return false
	}
	for i := first; i < len(t.Events); i++ {
		t.Events[i].ID, t.Events[i].Time = r.ID, r.Timestamp.At
	}
	return true
}

func (t *thread) addPrompt(d *data, toSubagent bool) {
	prompt := session.Event{Kind: session.Injected, Text: string(d.Content)}
	for _, a := range d.Attachments {
		prompt.Attachments = append(prompt.Attachments, session.Attachment{Type: cmp.Or(a.MIMEType, a.Type), Size: cmp.Or(int(a.Length), int(a.Size))})
	}
	switch source := string(d.Source); {
	case strings.TrimSpace(prompt.Text) == "" && len(prompt.Attachments) == 0:
		return
	case d.IsContinuation, hosts.IsCopilotNotice(prompt.Text):
	case chat.HasAnyPrefix(source, "agent-", "schedule", "command"), toSubagent && source == "":
		prompt.Purpose, t.task = session.Task, ""
	case source == "" || source == "user":
		prompt.Kind = session.Human
	}
	t.Add(prompt)
}

func (t *thread) addTask() {
	if t.task != "" {
		t.Add(session.Event{Kind: session.Injected, Purpose: session.Task, Text: t.task})
		t.task = ""
	}
}

func (t *thread) addAnswer(d *data) {
	t.addTask()
	t.AnsweredBy(cmp.Or(d.Model, t.selected))
	t.outputTokens += d.OutputTokens
	if strings.TrimSpace(string(d.Content)) != "" {
		t.Add(session.Event{Kind: session.Assistant, Text: string(d.Content)})
	}
	for _, r := range d.Requests {
		t.addCall(r)
	}
}

func (t *thread) addCompaction(d *data) {
	if d.Success != nil && !*d.Success {
		return
	}
	t.Add(session.Event{Kind: session.Compaction})
	if d.Summary != "" {
		t.Add(session.Event{Kind: session.Injected, Purpose: session.Summary, Text: d.Summary})
	}
}

func (t *thread) finish() *session.Session {
	t.Model = cmp.Or(t.Model, t.selected)
	return t.Finish()
}
