package copilotcli

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/pipeline/formats/internal/outcome"
	"github.com/vitals/vitals/pipeline/formats/internal/timeline"
	"github.com/vitals/vitals/scoring/session"
)

// tools follows calls whose outcome is spread over several rows.
type tools struct {
	calls       map[string]int    // event index by call id
	permissions map[string]string // the answer to each request, by call id
	shells      map[string]string // the call that started each running shell
}

func newTools() tools { return tools{map[string]int{}, map[string]string{}, map[string]string{}} }

func (t *thread) addCall(r request) {
	i := t.Add(timeline.Call(r.ID, r.Name, r.Arguments))
	t.calls[r.ID] = i
	if chat.HasAnyPrefix(r.Name, "read_", "write_") && isShell(r.Name) {
		t.Events[i].Resumes = t.shells[t.shellOf(r.ID)]
	}
}

func isShell(tool string) bool {
	return strings.HasSuffix(tool, "bash") || strings.HasSuffix(tool, "powershell")
}

func (t *thread) shellOf(callID string) string {
	return cmp.Or(t.argOf(callID, "shellId"), t.argOf(callID, "sessionId"))
}

func (t *thread) argOf(callID, name string) string {
	if i, ok := t.calls[callID]; ok {
		for _, arg := range t.Events[i].Args {
			if arg.Name == name {
				return arg.Value
			}
		}
	}
	return ""
}

func (t *thread) addResult(d *data) {
	t.selected = cmp.Or(d.Model, t.selected)
	i, asked := t.calls[d.ToolCallID]
	if d.IsUserRequested { // the person's own shell command
		t.Add(session.Event{Kind: session.Injected, Text: string(d.Result.Content)})
		return
	}
	result := session.Event{Kind: session.ToolResult, CallID: d.ToolCallID, Text: string(d.Result.Content), Outcome: session.OK}
	if d.Success != nil && !*d.Success {
		result.Text, result.Outcome = cmp.Or(d.Error.Message, result.Text), session.Failed
	}
	switch failed := result.Outcome == session.Failed; {
	case t.permissions[d.ToolCallID] == "denied-interactively-by-user", failed && (d.Error.Code == "rejected" || strings.HasPrefix(result.Text, "The user rejected")):
		result.Outcome = session.Rejected
	case failed && t.permissions[d.ToolCallID] == "cancelled":
		result.Outcome = session.Interrupted
	case asked && isShell(t.Events[i].Tool):
		t.readShell(&result, string(d.Shell.ExitCode))
	}
	t.Add(result)
}

var shellNote = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^<(?:[^<>]*exit code (-?\d+)|command (?:started in [a-z ]*|with )(?:shellId|sessionId|id): ([^\s>,]+)([^>]*))>$`)
})

// readShell reads the note that ends a command's output, and takes it off: its
// shell id would make equal results differ. A command that fails is still a
// success of the tool.
func (t *thread) readShell(result *session.Event, code string) {
	text := strings.TrimSpace(result.Text)
	at := max(strings.LastIndexByte(text, '<'), 0)
	if note := shellNote().FindStringSubmatch(text[at:]); note != nil {
		code = cmp.Or(code, note[1])
		isRunning := strings.HasPrefix(note[0], "<command started") || strings.Contains(note[3], "running") || strings.Contains(note[3], "background")
		if shell := note[2]; code == "" && isRunning {
			result.Outcome = session.Running
			if t.Events[t.calls[result.CallID]].Resumes == "" {
				t.shells[shell] = result.CallID
			}
		} else if code != "" {
			result.Text = strings.TrimSpace(text[:at])
			delete(t.shells, t.shellOf(result.CallID))
		}
	}
	if result.ExitCode = outcome.Code(code); result.ExitCode != nil && *result.ExitCode != 0 {
		result.Outcome = session.Failed
	}
}
