package hermes

import (
	"strings"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/scoring/session"
)

// No flag marks the user rows that Hermes wrote itself, only how they begin.
var (
	noticeOpenings = []string{
		"[System:", "[System note:", "[IMPORTANT:", "[ASYNC DELEGATION", "[Continuing toward", "[Your active task list",
		"[Session was just handed off", "You've reached the maximum number of tool-calling iterations",
		"Review the conversation above and consider saving", "Review the conversation above and update",
		"You just executed tool calls but returned an empty response", "Continue from the compressed conversation context above",
	}
	// These ask for work. What a person added to them has no mark of its own.
	taskOpenings = []string{cronOpening, "[IMPORTANT: The following skill(s)", `[IMPORTANT: The "`}

	// These can stand before a person's words.
	notes = []struct{ opening, end string }{
		{"[System note:", "]\n\n"},
		{"[Note: model was just switched", "]\n\n"},
		{"[Triggering message id:", "]\n\n"},
		{"[Replying to", "\"]\n\n"},
		{"[Recent channel messages]", "\n\n[New message]\n"},
	}
)

const (
	cronOpening  = "[IMPORTANT: You are running as a scheduled cron job"
	skillOpening = "[IMPORTANT: The user has invoked the"
)

// readPrompt parts what a person typed in a user row from what Hermes wrote.
func readPrompt(text string, attachments []session.Attachment) []session.Event {
	text = strings.TrimSpace(text)
	words := afterNotes(text)
	events := injected("", text[:len(text)-len(words)])

	switch {
	case strings.HasPrefix(words, skillOpening):
		skill, instruction := cutSkill(words)
		if instruction == "" || strings.HasPrefix(instruction, cronOpening) {
			return append(events, injected(session.Task, words)...)
		}
		events, words = append(events, injected("", skill)...), instruction
	case chat.HasAnyPrefix(words, taskOpenings...):
		return append(events, injected(session.Task, words)...)
	case chat.HasAnyPrefix(words, noticeOpenings...):
		return append(events, injected("", words)...)
	case words == "" && len(attachments) == 0:
		return events
	}
	return append(events, session.Event{Kind: session.Human, Text: words, Attachments: attachments})
}

func afterNotes(text string) string {
	for found := true; found; {
		found = false
		for _, note := range notes {
			if !strings.HasPrefix(text, note.opening) {
				continue
			}
			if _, after, ok := strings.Cut(text, note.end); ok {
				text, found = strings.TrimLeft(after, "\n"), true
			}
		}
	}
	return text
}

// cutSkill parts a skill's text from the instruction typed after its command.
func cutSkill(text string) (skill, instruction string) {
	const (
		singleMark = "The user has provided the following instruction alongside the skill invocation: "
		bundleMark = "\nUser instruction: "
	)
	// A skill's text can quote a mark. It comes after a bundle's instruction,
	// and before a single skill's.
	start, mark, end := strings.LastIndex(text, singleMark), singleMark, "\n\n[Runtime note:"
	if opening, _, _ := strings.Cut(text, "\n"); strings.Contains(opening, " skill bundle,") {
		start, mark, end = strings.Index(text, bundleMark), bundleMark, "\n\n[Loaded as part of the "
	}
	if start < 0 {
		return text, ""
	}
	rest := text[start+len(mark):]
	instruction, _, _ = strings.Cut(rest, end)
	return strings.TrimSpace(text[:start]) + rest[len(instruction):], strings.TrimSpace(instruction)
}
