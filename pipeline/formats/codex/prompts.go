package codex

import (
	"slices"
	"strings"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/pipeline/formats/internal/hosts"
	"github.com/vitals/vitals/scoring/session"
)

// The editor extension puts the open files above this heading.
const requestHeading = "## My request for Codex:"

// prompts matches the two copies of a person's message: the item that the
// model saw, and the event that the screen showed. Only the event proves that
// a person wrote it, but old rollouts have no events.
type prompts struct {
	unconfirmed []int // items that no event has matched
	hasEvents   bool
	shownFirst  []int // events whose item has not come yet
	inReview    bool
}

func (r *rollout) addUserItem(content chat.Content) {
	text := strings.TrimSpace(slices.DeleteFunc(content, isImageTag).Text())
	if hosts.IsCodexNotice(text) {
		if _, after, ok := strings.Cut(text, "<cwd>"); ok && r.Dir == "" {
			r.Dir, _, _ = strings.Cut(after, "</cwd>")
		}
		r.Add(session.Event{Kind: session.Injected, Text: text})
		return
	}
	if shown := r.takeTwin(&r.shownFirst, text); shown != nil {
		shown.Attachments = content.Attachments()
		return
	}
	r.unconfirmed = append(r.unconfirmed, r.addRequest(text, content.Attachments()))
}

// isImageTag matches the text that Codex puts around a pasted image.
func isImageTag(block chat.Block) bool {
	text := string(block.Text)
	return chat.HasAnyPrefix(text, "<image>", "<image name=", "</image>") && strings.Index(text, ">") == len(text)-1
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
	if r.takeTwin(&r.unconfirmed, text) == nil {
		r.shownFirst = append(r.shownFirst, r.addRequest(text, nil))
	}
}

// takeTwin removes and returns the last of the waiting requests if text is its
// other copy. One copy can have more around the words than the other.
func (r *rollout) takeTwin(waiting *[]int, text string) *session.Event {
	last := len(*waiting) - 1
	if last < 0 || !r.isUnanswered((*waiting)[last]) {
		return nil
	}
	twin := &r.Events[(*waiting)[last]]
	if _, text = cutEditorContext(text); !strings.Contains(twin.Text, text) && !strings.Contains(text, twin.Text) {
		return nil
	}
	*waiting = (*waiting)[:last]
	return twin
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
	if r.isSubagent {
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
