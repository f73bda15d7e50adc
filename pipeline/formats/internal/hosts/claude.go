package hosts

import (
	"strings"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/scoring/session"
)

// How Claude Code opens an interrupt, and the summary after a compaction.
const (
	ClaudeInterrupt = "[Request interrupted by user"
	ClaudeSummary   = "This session is being continued from"
)

// IsClaudesOwn reports whether text begins as what Claude Code puts into a
// user message, often with no flag.
func IsClaudesOwn(text string) bool {
	return chat.HasAnyPrefix(text,
		"<command-name>", "<command-message>", "<local-command-", "<bash-input>", "<bash-stdout>", "<bash-stderr>",
		"<task-notification>", "<ci-monitor-event>", "<teammate-message", "<user-prompt-submit-hook>",
		"Caveat: The messages below", "Operation stopped by hook:", "Stop hook feedback:",
		"Unknown skill:", "Unknown slash command:", "Base directory for this skill:")
}

// ClaudeNotice returns the event for a user message that Claude Code itself wrote.
func ClaudeNotice(text string) (notice session.Event, ok bool) {
	text = strings.TrimSpace(text)
	notice = session.Event{Kind: session.Injected, Text: text}
	switch {
	case strings.HasPrefix(text, ClaudeInterrupt):
		notice.Kind = session.Interrupt
	case strings.HasPrefix(text, ClaudeSummary):
		notice.Purpose = session.Summary
	case strings.HasPrefix(text, "<system-reminder>"):
		return notice, onlyReminders(text)
	default:
		return notice, IsClaudesOwn(text)
	}
	return notice, true
}

// onlyReminders is false where a person's words stand between them.
func onlyReminders(text string) bool {
	for strings.HasPrefix(text, "<system-reminder>") {
		_, rest, closed := strings.Cut(text, "</system-reminder>")
		if !closed {
			return false
		}
		text = strings.TrimSpace(rest)
	}
	return text == ""
}

// ClaudeOutcome tells a person's doing from a failure, in a result that Claude
// Code marked as an error.
func ClaudeOutcome(text string) session.Outcome {
	firstLine, rest, _ := strings.Cut(text, "\n")
	switch {
	case chat.HasAnyPrefix(firstLine, "The user doesn't want to proceed", "The user doesn't want to take this action"):
		return session.Rejected
	case strings.HasPrefix(firstLine, ClaudeInterrupt), strings.HasPrefix(rest, ClaudeInterrupt):
		return session.Interrupted
	}
	return session.Failed
}
