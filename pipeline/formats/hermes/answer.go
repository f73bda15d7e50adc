package hermes

import (
	"regexp"
	"strings"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/scoring/session"
)

// Hermes ends a broken turn with an assistant row of its own.
var (
	interruptOpenings = []string{"Operation interrupted.", "Operation interrupted:", "Operation interrupted during retry"}
	errorOpenings     = []string{
		"I apologize, but I encountered repeated errors: ",
		"I apologize, but I encountered an error while processing the model response: ",
	}
)

const reasoningTag = `(?:think|thinking|reasoning|REASONING_SCRATCHPAD)>`

// Older versions and snapshots leave the reasoning at the start of the answer.
var reasoning = regexp.MustCompile(`(?s)^\s*<` + reasoningTag + `.*?(?:</` + reasoningTag + `\s*|$)`)

func (m *message) answer(text string) []session.Event {
	text = text[len(reasoning.FindString(text)):]
	if text == "(empty)" { // Hermes' stand-in
		text = ""
	}
	truncated := m.FinishReason == "length"

	var events []session.Event
	switch {
	case chat.HasAnyPrefix(text, interruptOpenings...):
		events = append(events, session.Event{Kind: session.Interrupt})
	case chat.HasAnyPrefix(text, errorOpenings...):
		events = append(events, session.Event{Kind: session.ProviderError, Text: text})
	case m.isScaffolding():
		events = injected("", text)
	case strings.TrimSpace(text) != "" || len(m.ToolCalls) == 0 || truncated: // with no call, even an empty answer is one
		events = append(events, session.Event{Kind: session.Assistant, Text: text, Truncated: truncated, Attachments: m.Content.Attachments()})
	}
	for i := range m.ToolCalls {
		events = append(events, m.ToolCalls[i].Event())
	}
	return events
}
