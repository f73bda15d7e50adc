package pi

import (
	"cmp"
	"strings"

	"github.com/vitals/vitals/pipeline/formats/internal/hosts"
	"github.com/vitals/vitals/pipeline/formats/internal/outcome"
	"github.com/vitals/vitals/scoring/session"
)

func (t *transcript) addCall(call session.Event) {
	for _, arg := range call.Args {
		if call.Tool == "process" && arg.Name == "sessionId" {
			call.Resumes = t.processes[arg.Value]
		}
	}
	t.called[call.CallID] = true
	t.Add(call)
}

func (t *transcript) addResult(m *message) {
	if m.IsError && m.ToolName != "" && !t.called[m.ToolCallID] { // OpenClaw drops the call of a tool that doesn't exist
		t.addCall(session.Event{Kind: session.ToolCall, CallID: m.ToolCallID, Tool: m.ToolName})
	}
	result := session.Event{
		Kind: session.ToolResult, CallID: m.ToolCallID, Outcome: session.OK,
		Text: m.Content.Text(), Attachments: m.Content.Attachments(),
	}
	text := strings.TrimSpace(result.Text)
	above := text[:strings.LastIndexByte(text, '\n')+1]
	lastLine := text[len(above):]

	code := string(m.Details.ExitCode)
	if written, ok := strings.CutPrefix(strings.Trim(lastLine, "()"), "Command exited with code "); ok && (m.IsError || code != "") {
		code, result.Text = cmp.Or(code, written), strings.TrimSpace(above)
	}
	result.ExitCode = outcome.Code(code)
	if result.Text == "(no output)" {
		result.Text = ""
	}

	// OpenClaw reports most failures in the details alone.
	status, process := m.Details.Status, string(m.Details.SessionID)
	failed := m.IsError || status == "error" || status == "failed" || (result.ExitCode != nil && *result.ExitCode != 0)
	switch {
	case failed && hosts.IsPiStop(text):
		result.Outcome = session.Interrupted
	case failed && text == "Blocked by user": // from pi's own example of a permission gate
		result.Outcome = session.Rejected
	case failed:
		result.Outcome = session.Failed
	case status == "running", status == "approval-pending":
		result.Outcome = session.Running
	}
	if result.Outcome != session.Running {
		delete(t.processes, process)
	} else if process != "" && t.processes[process] == "" {
		t.processes[process] = m.ToolCallID
	}
	t.Add(result)
}
