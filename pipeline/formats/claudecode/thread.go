package claudecode

import (
	"cmp"
	"strings"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/pipeline/formats/internal/hosts"
	"github.com/vitals/vitals/pipeline/formats/internal/outcome"
	"github.com/vitals/vitals/pipeline/formats/internal/timeline"
	"github.com/vitals/vitals/scoring/session"
)

// Claude Code writes its own notices as answers of this model.
const syntheticModel = "<synthetic>"

// A thread is the conversation of the main agent or of one subagent.
type thread struct {
	*timeline.Builder

	// usage is by API message. One message is split over rows that repeat
	// its usage, and the earlier rows can hold a partial count.
	usage map[string]usage
}

func newThread() *thread {
	return &thread{Builder: timeline.New(name), usage: map[string]usage{}}
}

func (t *thread) add(r *row) {
	first := len(t.Events)
	switch {
	case r.Type == "user":
		t.addUser(r)
	case r.Type == "assistant":
		t.addAssistant(r)
	case r.Type == "system" && r.Subtype == "compact_boundary":
		t.Add(session.Event{Kind: session.Compaction})
	case r.Type == "system" && r.Subtype == "api_error":
		t.Add(session.Event{Kind: session.ProviderError, Text: "API error " + string(cmp.Or(r.Error.Status, "with no status")) + ", retrying"})
	case r.Type == "system" && r.Subtype == "local_command":
		t.withdrawCommand()
	case r.Type == "attachment" && r.Attachment.Type == "queued_command":
		r.IsMeta = r.IsMeta || r.Attachment.CommandMode != "prompt"
		t.addPrompt(r, r.Attachment.Prompt)
	}
	for i := first; i < len(t.Events); i++ {
		t.Events[i].ID, t.Events[i].Time = r.UUID, r.Timestamp.At
		t.Dir = cmp.Or(t.Dir, r.Dir)
	}
}

func (t *thread) addAssistant(r *row) {
	message := &r.Message
	if r.IsAPIError {
		t.Add(session.Event{Kind: session.ProviderError, Text: message.Content.Text()})
		return
	}
	if message.Model == syntheticModel {
		notice := session.Event{Kind: session.Injected, Text: message.Content.Text()}
		if strings.HasPrefix(notice.Text, "API Error") { // before there was a flag
			notice.Kind = session.ProviderError
		}
		t.Add(notice)
		return
	}
	t.countUsage(r)

	for i := range message.Content {
		switch block := &message.Content[i]; {
		case block.Type == "text" && strings.TrimSpace(string(block.Text)) != "":
			t.Add(session.Event{Kind: session.Assistant, Text: string(block.Text), Truncated: message.StopReason == "max_tokens"})
		case strings.HasSuffix(block.Type, "tool_use"): // also the tools that the provider runs
			t.Add(timeline.Call(block.ID, block.Name, block.Input))
		case strings.HasSuffix(block.Type, "tool_result"):
			t.addResult(r, block)
		}
	}
}

func (t *thread) countUsage(r *row) {
	id := cmp.Or(r.Message.ID, r.UUID)
	known, seen := t.usage[id]
	if !seen {
		t.AnsweredBy(r.Message.Model)
		if r.CostUSD != nil {
			t.CostUSD = new(*r.CostUSD + *cmp.Or(t.CostUSD, new(0.0)))
		}
	}
	if !seen || r.Message.Usage.Output > known.Output {
		t.usage[id] = r.Message.Usage
	}
}

func (t *thread) addUser(r *row) {
	var prompt chat.Content
	for i := range r.Message.Content {
		switch block := &r.Message.Content[i]; {
		case block.Type == "tool_result":
			t.addResult(r, block)
		case strings.HasPrefix(strings.TrimSpace(block.VisibleText()), hosts.ClaudeInterrupt):
			t.Add(session.Event{Kind: session.Interrupt, Text: block.VisibleText()})
		default:
			prompt = append(prompt, *block)
		}
	}
	t.addPrompt(r, prompt)
}

func (t *thread) addResult(r *row, block *chat.Block) {
	result := session.Event{
		Kind: session.ToolResult, CallID: block.ToolUseID, Outcome: session.OK,
		Text: block.Content.Text(), Attachments: block.Content.Attachments(),
	}
	if block.IsError != nil && *block.IsError {
		text := strings.TrimSpace(result.Text)
		if result.Outcome = hosts.ClaudeOutcome(text); r.ToolDenialKind == "user-rejected" {
			result.Outcome = session.Rejected
		} else if result.Outcome == session.Failed {
			firstLine, _, _ := strings.Cut(text, "\n")
			result.ExitCode = outcome.ExitCode(firstLine)
		}
	}
	t.Add(result)
}

func (t *thread) finish() *session.Session {
	for _, u := range t.usage {
		t.Tokens = t.Tokens.Plus(session.Tokens(u))
	}
	return t.Finish()
}
