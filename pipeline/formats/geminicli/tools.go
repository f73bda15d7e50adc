package geminicli

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/pipeline/formats/internal/outcome"
	"github.com/vitals/vitals/pipeline/formats/internal/timeline"
	"github.com/vitals/vitals/scoring/session"
)

// addCalls adds the calls of a message that are new, then the results that are.
func (c *conversation) addCalls(messageID string, calls []toolCall) {
	for i := range calls {
		call := &calls[i]
		call.ID = cmp.Or(call.ID, messageID+"."+strconv.Itoa(i))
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
	if inner, ok := strings.CutPrefix(result.Text, "<untrusted_context>\n"); ok {
		result.Text = strings.TrimSuffix(inner, "\n</untrusted_context>")
	}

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
		readShell(&result)
	}
	return result
}

// readShell takes off the fields around a command's output, since their process
// ids would make equal results differ. A command that fails is still a success
// of the tool.
func readShell(result *session.Event) {
	switch text := result.Text; {
	case strings.HasPrefix(text, "Command was cancelled by user"):
		result.Outcome = session.Interrupted
		return
	case strings.HasPrefix(text, "Command was automatically cancelled"): // it timed out
		result.Outcome = session.Failed
		return
	case chat.HasAnyPrefix(text, "Command moved to background", "Command is running in background"):
		result.Outcome = session.Running
		return
	}

	text := strings.TrimSpace(result.Text)
	lastField := func(label string) string {
		at := strings.LastIndexByte(text, '\n')
		value, ok := strings.CutPrefix(text[at+1:], label)
		if !ok || at < 0 {
			return ""
		}
		text = text[:at]
		return value
	}
	lastField("Process Group PGID: ")
	lastField("Background PIDs: ")
	signal := lastField("Signal: ")
	result.ExitCode = outcome.Code(lastField("Exit Code: "))
	if (result.ExitCode != nil && *result.ExitCode != 0) || !slices.Contains([]string{"", "0", "(none)"}, signal) {
		result.Outcome = session.Failed
	}

	text = strings.TrimSuffix(strings.TrimSuffix(text, "\nError: (none)"), "\nStderr: (empty)")
	if _, below, ok := strings.Cut(text, "\nDirectory: "); ok && strings.HasPrefix(text, "Command: ") {
		_, text, _ = strings.Cut(below, "\n")
	}
	text = strings.TrimPrefix(strings.TrimPrefix(text, "Output: "), "Stdout: ")
	result.Text = strings.TrimPrefix(text, "(empty)")
}
