package claudecode

import (
	"strings"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/pipeline/formats/internal/hosts"
	"github.com/vitals/vitals/scoring/session"
)

const planOpening = "Implement the following plan:"

// These can share a block with a person's words.
var contextTags = []string{"system-reminder", "ide_opened_file", "ide_selection"}

// addPrompt splits what a user row says into the host's part and the person's.
func (t *thread) addPrompt(r *row, content chat.Content) {
	opensThread := len(t.Events) == 0
	text, context := cutContext(content.Text())
	if context != "" {
		t.Add(session.Event{Kind: session.Injected, Text: context})
	}
	prompt := session.Event{Kind: session.Injected, Text: text, Attachments: content.Attachments()}

	switch {
	case text == "" && len(prompt.Attachments) == 0:
		return
	case r.IsCompactSummary || strings.HasPrefix(text, hosts.ClaudeSummary):
		prompt.Purpose = session.Summary
	case chat.HasAnyPrefix(text, "<command-name>", "<command-message>"):
		prompt.Purpose = session.Task
		prompt.Text = strings.TrimSpace(between(text, "command-name") + " " + between(text, "command-args"))
	case strings.HasPrefix(text, "<local-command-std"):
		t.withdrawCommand()
	case r.IsSidechain && text == "Warmup": // fills the cache; nobody asked for anything
	case strings.HasPrefix(text, planOpening), r.IsSidechain && opensThread && !r.IsMeta:
		prompt.Purpose = session.Task
	case r.IsMeta, hosts.IsClaudesOwn(text):
	case r.IsSidechain:
		prompt.Purpose = session.Task
	case r.Origin.Kind != "" && r.Origin.Kind != "human":
	default:
		prompt.Kind = session.Human
	}
	t.Add(prompt)
}

// withdrawCommand notes that the last slash command, such as /clear, was
// answered by the host and was no task for the model.
func (t *thread) withdrawCommand() {
	if n := len(t.Events); n > 0 && t.Events[n-1].Purpose == session.Task && strings.HasPrefix(t.Events[n-1].Text, "/") {
		t.Events[n-1].Purpose = ""
	}
}

func cutContext(text string) (rest, context string) {
	var cut []string
	for _, tag := range contextTags {
		opening, closing := "<"+tag+">", "</"+tag+">"
		var kept []string
		for {
			before, after, opened := strings.Cut(text, opening)
			inside, after, closed := strings.Cut(after, closing)
			if !opened || !closed {
				break
			}
			kept, cut, text = append(kept, before), append(cut, opening+inside+closing), after
		}
		text = strings.Join(append(kept, text), "")
	}
	return strings.TrimSpace(text), strings.Join(cut, "\n")
}

func between(text, tag string) string {
	_, after, _ := strings.Cut(text, "<"+tag+">")
	inside, _, _ := strings.Cut(after, "</"+tag+">")
	return inside
}
