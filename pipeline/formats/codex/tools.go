package codex

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vitals/vitals/pipeline/formats/internal/hosts"
	"github.com/vitals/vitals/pipeline/formats/internal/timeline"
	"github.com/vitals/vitals/scoring/session"
)

// tools follows calls whose outcome is spread over several rows.
type tools struct {
	calls     map[string]int    // event index by call id
	results   map[string]int    // event index by call id
	failed    map[string]bool   // by call id, as an event reported
	processes map[string]string // the call that started each running process
}

func newTools() tools {
	return tools{map[string]int{}, map[string]int{}, map[string]bool{}, map[string]string{}}
}

// addCall reports false for a call that was written twice. An id alone doesn't
// show that, because local models give every call the same one.
func (r *rollout) addCall(it *item) bool {
	input := it.Arguments
	if len(input) == 0 {
		input = it.Input
	}
	if len(input) == 0 {
		input = it.Action
	}
	call := timeline.Call(it.CallID, cmp.Or(it.Name, strings.TrimSuffix(it.Type, "_call")), input)
	if i, seen := r.calls[it.CallID]; seen && it.CallID != "" {
		if known := &r.Events[i]; known.Tool == call.Tool && known.Text == call.Text && slices.Equal(known.Args, call.Args) {
			return false
		}
		delete(r.results, it.CallID)
		delete(r.failed, it.CallID)
	}
	for _, arg := range call.Args {
		if arg.Name == "session_id" {
			call.Resumes = r.processes[arg.Value]
		}
	}
	r.calls[it.CallID] = r.Add(call)
	return true
}

func (r *rollout) addOutput(it *item) {
	if _, seen := r.results[it.CallID]; seen && it.CallID != "" {
		return
	}
	result, process := hosts.CodexOutput(it.Output.Text())
	result.CallID, result.Attachments = it.CallID, it.Output.Attachments()
	// A poll names the process too, and a later process can get the same id.
	if i, ok := r.calls[it.CallID]; ok && process != "" && r.Events[i].Resumes == "" {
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
