package opencode

import (
	"strings"

	"github.com/vitals/vitals/pipeline/formats/internal/outcome"
	"github.com/vitals/vitals/pipeline/formats/internal/timeline"
	"github.com/vitals/vitals/scoring/session"
)

// addCall returns the call's result, if it has one yet.
func (a *assembly) addCall(p *part) []session.Event {
	call := timeline.Call(p.CallID, p.Tool, p.State.Input)
	call.ID, call.Time = p.ID, p.State.Time.Start.At
	if a.ownCommand && len(call.Args) > 0 {
		a.Add(session.Event{ID: p.ID, Kind: session.Injected, Text: "$ " + call.Args[0].Value + "\n" + string(p.State.Output)})
		return nil
	}
	a.Add(call)

	result := session.Event{ID: p.ID, Kind: session.ToolResult, CallID: p.CallID, Time: p.State.Time.End.At}
	switch p.State.Status {
	case "completed":
		readOutput(&result, p)
	case "error":
		result.Text = string(p.State.Error)
		result.Outcome = outcomeOfError(strings.TrimPrefix(result.Text, "Error: "))
	default:
		return nil
	}
	return []session.Event{result}
}

func outcomeOfError(text string) session.Outcome {
	switch {
	case strings.HasPrefix(text, "The user rejected permission"), strings.HasPrefix(text, "The user dismissed"):
		return session.Rejected
	case strings.HasPrefix(text, "Tool execution aborted"):
		return session.Interrupted
	}
	return session.Failed
}

// readOutput reads a call that is "completed", as a failed command is too.
func readOutput(result *session.Event, p *part) {
	result.Text, result.Outcome = string(p.State.Output), session.OK
	for i := range p.State.Attachments {
		result.Attachments = append(result.Attachments, p.State.Attachments[i].attachment())
	}
	result.ExitCode = outcome.Code(string(p.State.Metadata.Exit))
	var note string // on why a command has no code
	if p.Tool == "bash" && result.ExitCode == nil {
		note = result.Text[max(len(result.Text)-maxNoteBytes, 0):]
	}
	switch {
	case strings.Contains(note, "User aborted the command\n</"), strings.HasSuffix(note, "(Command was aborted)"):
		result.Outcome = session.Interrupted
	case strings.Contains(note, " tool terminated command after exceeding timeout"), strings.Contains(note, "(Command timed out after"),
		p.Tool == "invalid", // stands in for a call that made no sense
		result.ExitCode != nil && *result.ExitCode != 0:
		result.Outcome = session.Failed
	}
	if result.Text == "(no output)" {
		result.Text = ""
	}
}

const maxNoteBytes = 400
