package codex

import (
	"cmp"

	"github.com/vitals/vitals/pipeline/formats/internal/timeline"
	"github.com/vitals/vitals/scoring/session"
)

// A rollout is a session that is being read.
type rollout struct {
	*timeline.Builder
	prompts
	tools

	unknown    func(typeName string)
	lastTotal  usage
	isSubagent bool
	// mayInherit marks a fork or a subagent, and inherited holds while the rows
	// are its copy of the parent's history.
	mayInherit, inherited bool
}

func newRollout(unknown func(string)) *rollout {
	return &rollout{Builder: timeline.New(name), tools: newTools(), unknown: unknown}
}

func (r *rollout) add(row *row) {
	first := len(r.Events)
	switch payload := &row.Payload; row.Type {
	case "session_meta":
		r.addHeader(payload)
	case "turn_context":
		if r.beginTurn(payload.TurnID); !r.inherited {
			r.AnsweredBy(payload.Model)
		}
	case "response_item":
		r.addItem(payload)
	case "event_msg":
		r.addEvent(payload)
	case "compacted": // its replacement_history only repeats earlier messages
		r.Add(session.Event{Kind: session.Compaction, Text: string(payload.Message)})
	case "": // the old shape's header has no type
		if r.ID == "" && len(r.Events) == 0 {
			r.addHeader(&row.item)
		}
	default:
		r.addItem(&row.item)
	}
	for i := first; i < len(r.Events); i++ {
		r.Events[i].Time, r.Events[i].Inherited = row.Timestamp.At, r.inherited
	}
}

// addHeader takes the first header as the file's identity. It comes again on
// a resume, and a fork copies its parent's.
func (r *rollout) addHeader(header *item) {
	if header.ID == "" {
		return
	}
	if r.ID != "" {
		r.inherited = string(header.ID) != r.ID && creationTime(r.ID) != ""
		r.mayInherit = r.mayInherit || r.inherited
		return
	}
	r.ID, r.Dir, r.Started = string(header.ID), header.Dir, header.Timestamp.At
	r.ParentID = cmp.Or(header.ParentThreadID, header.Source.parentID)
	r.isSubagent = r.ParentID != "" || header.Source.isSubagent
	r.mayInherit = r.isSubagent || header.ForkedFromID != ""
	if prompt := cmp.Or(header.Base.Text, string(header.Instructions)); prompt != "" {
		r.Add(session.Event{Kind: session.Injected, Purpose: session.SystemPrompt, Text: prompt})
	}
}

// beginTurn takes a turn that is older than the session for a copy. A copy has
// new timestamps, but its ids keep their time.
func (r *rollout) beginTurn(turnID string) {
	made := creationTime(turnID)
	r.inherited = r.mayInherit && made != "" && made < creationTime(r.ID)
}

// creationTime returns the sortable time at the start of a version 7 UUID.
func creationTime(id string) string {
	if len(id) != 36 || id[14] != '7' {
		return ""
	}
	return id[:13]
}

func (r *rollout) addItem(it *item) {
	switch it.Type {
	case "message":
		r.addMessage(it)
	case "function_call", "custom_tool_call", "local_shell_call", "tool_search_call":
		r.addCall(it)
	case "web_search_call": // the provider ran it, and keeps the result
		if r.addCall(it) {
			r.Add(session.Event{Kind: session.ToolResult, CallID: it.CallID, Outcome: session.OK})
		}
	case "function_call_output", "custom_tool_call_output", "local_shell_call_output", "tool_search_output":
		r.addOutput(it)
	default:
		if !isIgnoredItem(it.Type) {
			r.unknown(it.Type)
		}
	}
}

func (r *rollout) addMessage(it *item) {
	switch it.Role {
	case "assistant":
		r.Add(session.Event{Kind: session.Assistant, Text: it.Content.Text()})
	case "user":
		r.addUserItem(it.Content)
	default:
		r.Add(session.Event{Kind: session.Injected, Text: it.Content.Text()})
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
		if event.Item.Type == "UserMessage" {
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
		if event.CallID != "" && event.reportsFailure() {
			r.markFailed(event.CallID)
		}
	default:
		if !isIgnoredEvent(event.Type) {
			r.unknown("event_msg/" + event.Type)
		}
	}
}

// countTokens adds each call's own usage. Events repeat, and the running
// total can fall back, so the total only tells a new call from a repeat.
func (r *rollout) countTokens(total, last usage) {
	if total == (usage{}) || total == r.lastTotal {
		return
	}
	if last == (usage{}) && total.Output >= r.lastTotal.Output && total.Cached >= r.lastTotal.Cached {
		last = usage{Input: total.Input - r.lastTotal.Input, Cached: total.Cached - r.lastTotal.Cached, Output: total.Output - r.lastTotal.Output}
	}
	r.lastTotal = total
	if !r.inherited {
		r.Tokens = r.Tokens.Plus(session.Tokens{Input: max(last.Input-last.Cached, 0), Output: last.Output, CacheRead: last.Cached})
	}
}
