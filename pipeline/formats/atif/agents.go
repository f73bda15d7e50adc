package atif

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/pipeline/formats/internal/hosts"
	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
	"github.com/vitals/vitals/scoring/session"
)

// Harbor converts these agents' own logs, and leaves their marks in the text.
const (
	claudeCode = "claude-code"
	codex      = "codex"
	copilotCLI = "copilot-cli"
	geminiCLI  = "gemini-cli"
	pi         = "pi"
)

// hasOwnLog reports whether a trial's folder can hold the agent's own log of
// the session too, under the same id.
func hasOwnLog(agent string) bool {
	return slices.Contains([]string{claudeCode, codex, geminiCLI, pi, "opencode", "openclaw"}, agent)
}

func (r *run) isTerminus() bool { return strings.HasPrefix(r.Agent, "terminus") }

// agentsNotice returns the event for a user step that the agent itself wrote.
func (r *run) agentsNotice(text string) (notice session.Event, ok bool) {
	notice = session.Event{Kind: session.Injected, Text: text}
	switch r.Agent {
	case claudeCode:
		return hosts.ClaudeNotice(text)
	case codex:
		if strings.HasPrefix(text, "<turn_aborted>") {
			notice.Kind = session.Interrupt
		}
		return notice, hosts.IsCodexNotice(text)
	case copilotCLI:
		return notice, hosts.IsCopilotNotice(text)
	case geminiCLI:
		return notice, hosts.IsGeminiNotice(text)
	}
	return notice, false
}

// promptOf undoes the older versions of Harbor that spell a block as JSON.
func promptOf(s *step) string {
	text := s.Message.Text()
	var block chat.Block
	if strings.HasPrefix(text, `{"type": "text", "text": `) && logfile.Unmarshal([]byte(text), &block) == nil {
		return block.VisibleText()
	}
	return text
}

// isFiller knows what Harbor writes for a model that made a call and said nothing.
func isFiller(text string, calls []call) bool {
	return len(calls) > 0 && (text == "(tool use)" || strings.TrimSuffix(text, " "+string(calls[0].ID)) == "Executed "+calls[0].Tool)
}

func (r *run) agentsResult(found *result) session.Event {
	id, body, failed := string(found.CallID), found.Content, found.Extra.failed()
	if original := found.Extra.Claude.Original; original != nil { // the content has the output twice
		body, failed = original.Content, cmp.Or(original.IsError, new(false))
	}
	e := chat.Result(id, body, failed)
	switch call := r.calls[id]; {
	case r.Agent == claudeCode && e.Outcome == session.Failed:
		e.Outcome = hosts.ClaudeOutcome(e.Text)
	case r.Agent == pi && e.Outcome == session.Failed && hosts.IsPiStop(e.Text):
		e.Outcome = session.Interrupted
	case r.Agent == geminiCLI && call.Tool == "run_shell_command":
		e.Text, e.Outcome = hosts.GeminiText(body.Text()), session.OK
		hosts.ReadGeminiShell(&e)
	case r.Agent == codex:
		var process string
		e, process = hosts.CodexOutput(body.Text())
		e.CallID, e.Attachments = id, body.Attachments()
		if process != "" && call.Resumes == "" { // a poll names the process too
			r.processes[process] = id
		}
	}
	return e
}
