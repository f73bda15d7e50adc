package codex

import (
	"strings"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/scoring/session"
)

// The editor extension puts the open files above this heading.
const requestHeading = "## My request for Codex:"

var injectedOpenings = []string{
	"<environment_context>", "<user_instructions>", "# AGENTS.md instructions", "<turn_aborted>", "<skill>",
	"<user_action>", "<recommended_plugins>", "<user_shell_command>", "<subagent_notification>",
}

// prompts matches the two copies of a person's message: the item that the
// model saw, and the event that the screen showed. Only the event proves that
// a person wrote it, but old rollouts have no events.
type prompts struct {
	unconfirmed []int // items that no event has matched
	hasEvents   bool
	// shownFirst is an event whose item has not come yet.
	shownFirst string
	inReview   bool
}

func (r *rollout) addUserItem(content chat.Content) {
	text := strings.TrimSpace(content.Text())
	if chat.HasAnyPrefix(text, injectedOpenings...) {
		if _, after, ok := strings.Cut(text, "<cwd>"); ok && r.Dir == "" {
			r.Dir, _, _ = strings.Cut(after, "</cwd>")
		}
		r.Add(session.Event{Kind: session.Injected, Text: text})
		return
	}
	if r.shownFirst != "" && strings.Contains(text, r.shownFirst) {
		r.shownFirst = ""
		return
	}
	r.unconfirmed = append(r.unconfirmed, r.addRequest(text, content.Attachments()))
}

func (r *rollout) addUserEvent(text string) {
	r.hasEvents = true
	text = strings.TrimSpace(text)
	last := len(r.Events) - 1
	if r.inReview { // Codex's own prompt, written twice
		if last < 0 || r.Events[last].Text != text {
			r.Add(session.Event{Kind: session.Injected, Purpose: session.Task, Text: text})
		}
		return
	}
	_, request := cutEditorContext(text)
	if n := len(r.unconfirmed) - 1; n >= 0 && r.isUnanswered(r.unconfirmed[n]) {
		if item := &r.Events[r.unconfirmed[n]]; strings.Contains(item.Text, request) {
			item.Text, r.unconfirmed = request, r.unconfirmed[:n]
			return
		}
	}
	r.addRequest(text, nil)
	r.shownFirst = text
}

// isUnanswered reports whether only a few injected events follow the one at index.
func (r *rollout) isUnanswered(index int) bool {
	const maxBetween = 20
	after := r.Events[index+1:]
	for i := range after {
		if i > maxBetween || after[i].Kind != session.Injected {
			return false
		}
	}
	return true
}

func (r *rollout) addRequest(text string, attachments []session.Attachment) int {
	context, text := cutEditorContext(text)
	if context != "" {
		r.Add(session.Event{Kind: session.Injected, Text: context})
	}
	request := session.Event{Kind: session.Human, Text: text, Attachments: attachments}
	if r.ParentID != "" {
		request.Kind, request.Purpose = session.Injected, session.Task
	}
	return r.Add(request)
}

func cutEditorContext(text string) (context, request string) {
	if before, after, ok := strings.Cut(text, requestHeading); ok && strings.HasPrefix(text, "# ") {
		return strings.TrimSpace(before), strings.TrimSpace(after)
	}
	return "", text
}

// settlePrompts runs at the end, when it is known whether the rollout has events.
func (r *rollout) settlePrompts() {
	if !r.hasEvents {
		return
	}
	for _, i := range r.unconfirmed {
		r.Events[i].Kind = session.Injected
	}
}
