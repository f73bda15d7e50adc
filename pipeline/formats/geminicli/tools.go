package geminicli

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/vitals/vitals/pipeline/formats/internal/hosts"
	"github.com/vitals/vitals/pipeline/formats/internal/timeline"
	"github.com/vitals/vitals/scoring/session"
)

// Calls that were made together are recorded together, faster than a model answers.
const maxBatchSpread = 100 * time.Millisecond

// addCalls takes a message's calls batch by batch. Older versions add those of
// an answer that has no text to the message before it.
func (c *conversation) addCalls(messageID string, calls []toolCall) {
	start := 0
	for i := range calls {
		calls[i].ID = cmp.Or(calls[i].ID, messageID+"."+strconv.Itoa(i))
		if first := calls[start].Ended.At; !first.IsZero() && calls[i].Ended.At.Sub(first) > maxBatchSpread {
			c.addBatch(calls[start:i])
			start = i
		}
	}
	c.addBatch(calls[start:])
}

// addBatch adds the calls that are new, then the results that are.
func (c *conversation) addBatch(calls []toolCall) {
	for i := range calls {
		call := &calls[i]
		if _, known := c.calls[call.ID]; !known {
			c.calls[call.ID] = false
			c.Add(timeline.Call(call.ID, call.Name, call.Args))
		}
	}
	for i := range calls {
		if call := &calls[i]; !c.calls[call.ID] && slices.Contains([]string{"success", "error", "cancelled"}, call.Status) {
			result := resultOf(call.ID, call.Name, call.Status, call.Result)
			result.Time, c.calls[call.ID] = call.Ended.At, true
			c.Add(result)
		}
	}
}

// addResponses takes the results that a user message carries to the model. Most
// are known from their calls. It reports whether there are any.
func (c *conversation) addResponses(content parts) (found bool) {
	for _, p := range content {
		if p.Response == nil {
			continue
		}
		found = true
		if answered, known := c.calls[p.Response.ID]; known && !answered {
			c.calls[p.Response.ID] = true
			c.Add(resultOf(p.Response.ID, p.Response.Name, "", parts{p}))
		}
	}
	return found
}

// resultOf reads a tool's response. Its status is empty where the log has none.
func resultOf(callID, tool, status string, content parts) session.Event {
	var output, failure string
	for _, p := range content { // a rewritten history gives each call the responses of all
		if p.Response != nil && (p.Response.ID == callID || output+failure == "") {
			output, failure = string(p.Response.Body.Output), string(p.Response.Body.Error)
		}
	}
	if status == "success" {
		failure = ""
	}
	result := session.Event{Kind: session.ToolResult, CallID: callID, Outcome: session.OK, Attachments: content.attachments()}
	result.Text = cmp.Or(failure, output)
	if more := content.text(); more != "" {
		result.Text = strings.TrimSpace(result.Text + "\n" + more)
	}
	result.Text = hosts.GeminiText(result.Text)

	if status == "cancelled" || strings.HasPrefix(failure, "[Operation Cancelled]") {
		result.Outcome = session.Interrupted
		if reason, _, _ := strings.Cut(failure, "\n"); strings.Contains(reason, "User denied") || strings.Contains(reason, "User did not allow") {
			result.Outcome = session.Rejected
		}
		return result
	}
	if status == "error" || failure != "" {
		result.Outcome = session.Failed
	}
	if tool == "run_shell_command" {
		hosts.ReadGeminiShell(&result)
	}
	return result
}
