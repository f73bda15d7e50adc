package pi

import (
	"strings"

	"github.com/vitals/vitals/pipeline/formats/internal/timeline"
	"github.com/vitals/vitals/scoring/session"
)

// A transcript is a session that is being read.
type transcript struct {
	*timeline.Builder

	unknown   func(recordType string)
	seen      map[string]bool   // by row id, so that a row written twice is read once
	called    map[string]bool   // by call id
	processes map[string]string // the call that started each running process
}

func newTranscript(unknown func(string)) *transcript {
	return &transcript{
		Builder: timeline.New(name), unknown: unknown,
		seen: map[string]bool{}, called: map[string]bool{}, processes: map[string]string{},
	}
}

func (t *transcript) add(r *row) {
	if r.ID != "" && t.seen[r.ID] {
		return
	}
	t.seen[r.ID] = true
	// The agent is part of a session's identity, so a later row can't change it.
	if t.Model == "" && isOpenClawsRow(r) {
		t.Agent = openClaw
	}

	first := len(t.Events)
	switch r.Type {
	case "session":
		t.ID, t.Dir = r.ID, r.Dir
	case "session_info":
		t.Title = r.Name
	case "message":
		t.addMessage(&r.Message)
	case "custom_message":
		t.inject("", r.Content.Text())
	case "compaction":
		t.Add(session.Event{Kind: session.Compaction})
		fallthrough
	case "branch_summary":
		t.inject(session.Summary, r.Summary)
		fallthrough
	case "usage":
		t.count(&r.Usage)
	case "model_change", "thinking_level_change", "custom", "label", "context_edit", "reset", "leaf", "":
	default:
		t.unknown(r.Type)
	}
	for i := first; i < len(t.Events); i++ {
		t.Events[i].ID, t.Events[i].Time = r.ID, r.Timestamp.At
	}
}

func (t *transcript) addMessage(m *message) {
	switch m.Role {
	case "user":
		t.addPrompt(m)
	case "assistant":
		t.addAnswer(m)
	case "toolResult":
		t.addResult(m)
	case "system":
		t.inject(session.SystemPrompt, m.Content.Text())
	case "custom", "hookMessage":
		t.inject("", m.Content.Text())
	case "bashExecution":
		t.inject("", "$ "+m.Command+"\n"+m.Output)
	case "branchSummary", "compactionSummary":
		t.inject(session.Summary, m.Summary)
	default:
		t.unknown("message/" + m.Role)
	}
}

func (t *transcript) inject(purpose session.Purpose, text string) {
	if text != "" {
		t.Add(session.Event{Kind: session.Injected, Purpose: purpose, Text: text})
	}
}

func (t *transcript) addPrompt(m *message) {
	prompt := session.Event{Kind: session.Human, Text: m.Content.Text(), Attachments: m.Content.Attachments()}
	context, said := cutContext(prompt.Text)
	purpose, injected := openClawsPrompt(said, m.Provenance.Kind)
	switch {
	case injected:
		prompt.Kind, prompt.Purpose = session.Injected, purpose
	case context != "" && said == "" && len(prompt.Attachments) == 0:
		prompt.Kind, prompt.Purpose = session.Injected, session.Task
	default:
		t.inject("", context)
		prompt.Text = said
	}
	t.Add(prompt)
}

func (t *transcript) addAnswer(m *message) {
	text := m.Content.Text()
	if m.Provider == openClaw && m.StopReason != "aborted" && m.StopReason != "error" { // a notice, or the echo of what was delivered
		t.inject("", text)
		return
	}
	t.count(&m.Usage)
	if m.Provider != openClaw {
		t.AnsweredBy(m.Model)
	}

	first := len(t.Events)
	answer := session.Event{Kind: session.Assistant, Text: text, Truncated: m.StopReason == "length"}
	if strings.TrimSpace(text) != "" {
		t.Add(answer)
	}
	for i := range m.Content.Content {
		if block := &m.Content.Content[i]; block.Type == "toolCall" {
			t.addCall(timeline.Call(block.ID, block.Name, block.Input))
		}
	}
	switch {
	case m.StopReason == "aborted":
		t.Add(session.Event{Kind: session.Interrupt})
	case m.StopReason == "error":
		t.Add(session.Event{Kind: session.ProviderError, Text: m.ErrorMessage})
	case len(t.Events) == first:
		t.Add(answer) // it has nothing to say
	}
}

func (t *transcript) count(u *usage) {
	t.Tokens = t.Tokens.Plus(session.Tokens{Input: u.Input, Output: u.Output, CacheRead: u.CacheRead, CacheWrite: u.CacheWrite})
	t.Spent(u.Cost.Total)
}
