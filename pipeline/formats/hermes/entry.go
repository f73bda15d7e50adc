package hermes

import (
	"cmp"
	"strings"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/scoring/session"
)

// An entry is a message, or the summary within one, read into events.
type entry struct {
	*message

	record *record
	events []session.Event
	key    key

	isCopy, inherited bool
}

// A key is what a message has in common with its copies. Those get new times,
// and can lose their images, their tool output and their long arguments.
type key struct{ role, identity string }

const summaryRole = "summary"

func (e *entry) isSummary() bool { return e.key.role == summaryRole }

func entriesOf(records []*record) []entry {
	var entries []entry
	for _, r := range records {
		for i := range r.Messages {
			m := &r.Messages[i]
			summary, text := "", m.Content.Text()
			if m.Role == "user" || m.Role == "assistant" {
				summary, text = cutSummary(text)
			}
			if summary != "" {
				entries = append(entries, entry{message: m, record: r, events: summaryEvents(summary), key: key{summaryRole, summary}})
				if text == "" && len(m.ToolCalls) == 0 {
					continue
				}
			}
			if events := m.events(text); len(events) > 0 {
				entries = append(entries, entry{message: m, record: r, events: events, key: keyOf(m.Role, events)})
			}
		}
	}
	return entries
}

var imageMarks = strings.NewReplacer("[screenshot]", "", "[Attached image — stripped after compression]", "")

func keyOf(role string, events []session.Event) key {
	for i := range events {
		if e := &events[i]; e.CallID != "" {
			return key{role, e.CallID}
		}
	}
	last := &events[len(events)-1] // the notes before a person's words are not always stored
	text := cmp.Or(last.Tool, last.Text)
	if role == "user" {
		text = imageMarks.Replace(text)
	}
	return key{role, strings.TrimSpace(text)}
}

// events reads the message, with text in place of its own.
func (m *message) events(text string) []session.Event {
	switch {
	case m.Role == "tool":
		events := readResult(text)
		events[0].CallID, events[0].Attachments = string(m.ToolCallID), m.Content.Attachments()
		return events
	case m.Role == "assistant":
		return m.answer(text)
	case m.Role == "user" && m.Observed == 0 && !m.isScaffolding():
		return readPrompt(text, m.Content.Attachments())
	case chat.IsRole(m.Role):
		return injected("", text)
	}
	return nil // such as session_meta, the gateway's bookkeeping
}

func (m *message) isScaffolding() bool { return m.DisplayKind == "hidden" }

// injected returns no event for blank text.
func injected(purpose session.Purpose, text string) []session.Event {
	if text = strings.TrimSpace(text); text == "" {
		return nil
	}
	return []session.Event{{Kind: session.Injected, Purpose: purpose, Text: text}}
}
