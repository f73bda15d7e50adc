package codex

import (
	"cmp"
	"strings"

	"github.com/vitals/vitals/pipeline/formats/internal/timeline"
	"github.com/vitals/vitals/scoring/session"
)

// A rollout is a session that is being read.
type rollout struct {
	*timeline.Builder
	prompts
	tools

	lastTotal usage
	// inherited holds while the rows are a fork's copy of its parent's history.
	inherited bool
}

func newRollout() *rollout {
	return &rollout{Builder: timeline.New(name), tools: newTools()}
}

func (r *rollout) add(row *row) {
	first := len(r.Events)
	switch payload := row.Payload; {
	case payload == nil && row.Type == "" && row.ID != "":
		r.addHeader(&row.item)
	case payload == nil:
		r.addItem(&row.item)
	case row.Type == "session_meta":
		r.addHeader(payload)
	case row.Type == "turn_context":
		r.beginTurn(payload.TurnID)
		r.AnsweredBy(payload.Model)
	case row.Type == "response_item":
		r.addItem(payload)
	case row.Type == "event_msg":
		r.addEvent(payload)
	case row.Type == "compacted": // its replacement_history only repeats earlier messages
		r.Add(session.Event{Kind: session.Compaction, Text: string(payload.Message)})
	}
	for i := first; i < len(r.Events); i++ {
		r.Events[i].Time, r.Events[i].Inherited = row.Timestamp.At, r.inherited
	}
}

// addHeader takes the first header as the file's identity. It comes again on
// a resume, and a fork copies its parent's.
func (r *rollout) addHeader(header *item) {
	if r.ID != "" {
		r.inherited = string(header.ID) != r.ID && creationTime(r.ID) != ""
		return
	}
	r.ID, r.Dir, r.Started = string(header.ID), header.Dir, header.Timestamp.At
	r.ParentID = cmp.Or(header.ParentThreadID, header.Source.parentID)
	if prompt := cmp.Or(header.Base.Text, string(header.Instructions)); prompt != "" {
		r.Add(session.Event{Kind: session.Injected, Purpose: session.SystemPrompt, Text: prompt})
	}
}

// beginTurn ends the copied history at the first turn that is younger than
// the session. A copy has new timestamps, but its ids keep their time.
func (r *rollout) beginTurn(turnID string) {
	if made := creationTime(turnID); made == "" || made >= creationTime(r.ID) {
		r.inherited = false
	}
}

// creationTime returns the sortable time at the start of a version 7 UUID.
func creationTime(id string) string {
	if len(id) != 36 || id[14] != '7' {
		return ""
	}
	return id[:13]
}

func (r *rollout) addItem(it *item) {
	switch {
	case it.Type == "message" && it.Role == "assistant":
		r.Add(session.Event{Kind: session.Assistant, Text: it.Content.Text()})
	case it.Type == "message" && it.Role == "user":
		r.addUserItem(it.Content)
	case it.Type == "message":
		r.Add(session.Event{Kind: session.Injected, Text: it.Content.Text()})
	case strings.HasSuffix(it.Type, "_call"):
		r.addCall(it)
	case strings.HasSuffix(it.Type, "_output"):
		r.addOutput(it)
	}
}

// addEvent reads what only the screen showed. Most events repeat an item.
func (r *rollout) addEvent(event *item) {
	switch event.Type {
	case "task_started":
		r.beginTurn(event.TurnID)
	case "user_message":
		r.addUserEvent(string(event.Message))
	case "item_completed":
		if event.Item != nil && event.Item.Type == "UserMessage" {
			r.addUserEvent(event.Item.Content.Text())
		}
	case "entered_review_mode", "exited_review_mode":
		r.inReview = event.Type == "entered_review_mode"
	case "turn_aborted":
		r.inReview = false
		if event.Reason == "interrupted" {
			r.Add(session.Event{Kind: session.Interrupt})
		}
	case "error", "stream_error":
		r.Add(session.Event{Kind: session.ProviderError, Text: string(event.Message)})
	case "token_count":
		r.countTokens(event.Info.Total, event.Info.Last)
	case "mcp_tool_call_end", "patch_apply_end":
		if len(event.Result.Err) > 0 || event.Result.OK.IsError || (event.Success != nil && !*event.Success) {
			r.markFailed(event.CallID)
		}
	}
}

// countTokens adds each call's own usage. Events repeat, and the running
// total can fall back, so the total only tells a new call from a repeat.
func (r *rollout) countTokens(total, last usage) {
	if total == (usage{}) || total == r.lastTotal {
		return
	}
	if last == (usage{}) && total.Output >= r.lastTotal.Output {
		last = usage{Input: total.Input - r.lastTotal.Input, Cached: total.Cached - r.lastTotal.Cached, Output: total.Output - r.lastTotal.Output}
	}
	r.lastTotal = total
	if !r.inherited {
		r.Tokens = r.Tokens.Plus(session.Tokens{Input: max(last.Input-last.Cached, 0), Output: last.Output, CacheRead: last.Cached})
	}
}
