package geminicli

import (
	"cmp"
	"strings"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/pipeline/formats/internal/hosts"
	"github.com/vitals/vitals/scoring/session"
)

// From one of these on, a prompt is no longer the person's.
var contextMarks = []string{"\n--- Content from referenced files ---", "\n<hook_context>"}

func (c *conversation) addUser(m *message) {
	text := m.Content.text()
	c.prompts[text] = true
	prompt := session.Event{Kind: session.Injected, Text: strings.TrimSpace(text), Attachments: m.Content.attachments()}
	holdsResults := c.addResponses(m.Content)
	var context string

	switch {
	case prompt.Text == "" && (holdsResults || len(prompt.Attachments) == 0):
		return
	case holdsResults, hosts.IsGeminiNotice(prompt.Text):
		c.Dir = cmp.Or(c.Dir, workspaceIn(prompt.Text))
	case isSnapshot(prompt.Text):
		c.compress()
		prompt.Purpose = session.Summary
	case c.isSubagent:
		if c.FirstRequest() == nil { // the rest are the host's warnings
			prompt.Purpose = session.Task
		}
	default:
		prompt.Kind = session.Human
		prompt.Text, context = cutContext(prompt.Text, strings.TrimSpace(m.Typed.text()))
	}
	c.Add(prompt)
	if context != "" {
		c.Add(session.Event{Kind: session.Injected, Text: context})
	}
}

func cutContext(text, typed string) (said, context string) {
	said = text
	for _, mark := range contextMarks {
		said, _, _ = strings.Cut(said, mark)
	}
	said = cmp.Or(typed, strings.TrimSpace(said))
	return said, strings.TrimSpace(strings.TrimPrefix(text, said))
}

func isSnapshot(text string) bool {
	return chat.HasAnyPrefix(text, "<state_snapshot>", "<scratchpad>", "```xml\n<state_snapshot>") && strings.Contains(text, "</state_snapshot>")
}

func workspaceIn(context string) string {
	for _, label := range []string{"**Workspace Directories:**\n  - ", "I'm currently working in the directory: "} {
		if _, after, ok := strings.Cut(context, label); ok {
			dir, _, _ := strings.Cut(after, "\n")
			return dir
		}
	}
	return ""
}
