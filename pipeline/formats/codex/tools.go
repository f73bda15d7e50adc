package codex

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
	"github.com/vitals/vitals/pipeline/formats/internal/timeline"
	"github.com/vitals/vitals/scoring/session"
)

var (
	failureOpenings = []string{
		"apply_patch verification failed", "exec_command failed", "write_stdin failed", "failed in sandbox", "tool call error",
		"error: ", "failed to parse function arguments", "execution error", "unsupported call", "Script failed",
		`Rejected("This action was rejected`,
	}
	headerOpenings = []string{"Exit code: ", "Chunk ID: ", "Wall time", "Command: ", "Process ", "Script "}

	exitLine    = regexp.MustCompile(`(?m)^(?:Exit code: |Process exited with code )(-?\d+)`)
	runningLine = regexp.MustCompile(`(?m)^Process running with session ID (\d+)`)
)

// tools follows calls whose outcome is spread over several rows.
type tools struct {
	called    map[string]bool   // by call id
	results   map[string]int    // event index by call id
	failed    map[string]bool   // by call id, as an event reported
	processes map[string]string // the call that started each running process
}

func newTools() tools {
	return tools{map[string]bool{}, map[string]int{}, map[string]bool{}, map[string]string{}}
}

func (r *rollout) addCall(it *item) {
	if it.CallID != "" && r.called[it.CallID] {
		return // written twice
	}
	r.called[it.CallID] = true
	delete(r.results, it.CallID)

	input := it.Arguments
	if len(input) == 0 {
		input = it.Input
	}
	if len(input) == 0 {
		input = it.Action
	}
	call := timeline.Call(it.CallID, cmp.Or(it.Name, strings.TrimSuffix(it.Type, "_call")), input)
	for _, arg := range call.Args {
		if arg.Name == "session_id" {
			call.Resumes = r.processes[arg.Value]
		}
	}
	r.Add(call)
	if it.Type == "web_search_call" { // the provider ran it, and keeps the result
		r.Add(session.Event{Kind: session.ToolResult, CallID: it.CallID, Outcome: session.OK})
	}
}

func (r *rollout) addOutput(it *item) {
	if _, seen := r.results[it.CallID]; seen && it.CallID != "" {
		return
	}
	result, process := readOutput(it.Output.Text())
	result.CallID, result.Attachments = it.CallID, it.Output.Attachments()
	if process != "" && r.processes[process] == "" {
		r.processes[process] = it.CallID
	}
	r.results[it.CallID] = r.Add(result)
	if r.failed[it.CallID] {
		r.markFailed(it.CallID)
	}
}

// markFailed works before and after the call's output.
func (r *rollout) markFailed(callID string) {
	r.failed[callID] = true
	if i, ok := r.results[callID]; ok && r.Events[i].Outcome == session.OK {
		r.Events[i].Outcome = session.Failed
	}
}

// readOutput takes the wrapping off a tool's output, since its times and chunk
// ids would make equal results differ. It also returns the id of a process that
// is still running.
func readOutput(output string) (result session.Event, process string) {
	result = session.Event{Kind: session.ToolResult, Text: output, Outcome: session.OK}
	firstLine, _, _ := strings.Cut(output, "\n")

	if strings.HasPrefix(output, "{") {
		unwrapJSON(&result)
	} else if header, body, ok := cutHeader(output); ok {
		result.Text = body
		if match := exitLine.FindStringSubmatch(header); match != nil {
			code, _ := strconv.Atoi(match[1]) // out of range is still not 0
			result.ExitCode = &code
		} else if match := runningLine.FindStringSubmatch(header); match != nil {
			result.Outcome, process = session.Running, match[1]
		}
	}

	switch {
	case result.ExitCode != nil && *result.ExitCode != 0:
		result.Outcome = session.Failed
	case result.ExitCode != nil:
	case !strings.HasPrefix(firstLine, "[") && !strings.HasPrefix(firstLine, "{") && strings.Contains(firstLine, "rejected by user"):
		result.Outcome = session.Rejected
	case strings.HasPrefix(output, "aborted"), strings.HasPrefix(strings.TrimSpace(output[len(firstLine):]), "aborted by user"):
		result.Outcome = session.Interrupted
	case strings.HasPrefix(output, "Script running"):
		result.Outcome = session.Running
	case chat.HasAnyPrefix(output, failureOpenings...):
		result.Outcome = session.Failed
	}
	return result, process
}

func cutHeader(output string) (header, body string, ok bool) {
	if !chat.HasAnyPrefix(output, headerOpenings...) {
		return "", "", false
	}
	header, body, ok = strings.Cut(output, "\nOutput:")
	if !ok {
		return output, output, true
	}
	return header, strings.TrimLeft(body, "\r\n"), true
}

func unwrapJSON(result *session.Event) {
	var wrapped struct {
		Output   string `json:"output"`
		Metadata struct {
			ExitCode *int `json:"exit_code"`
		} `json:"metadata"`
	}
	if logfile.Unmarshal([]byte(result.Text), &wrapped) == nil && wrapped.Metadata.ExitCode != nil {
		result.Text, result.ExitCode = wrapped.Output, wrapped.Metadata.ExitCode
	}
}
