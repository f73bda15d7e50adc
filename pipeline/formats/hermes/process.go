package hermes

import (
	"regexp"
	"slices"

	"github.com/vitals/vitals/scoring/session"
)

var processID = regexp.MustCompile(`(?m)^session_id: (proc_\w+)$`)

// linkProcesses ties each call that waits for a background process to the call
// that started it.
func linkProcesses(events []session.Event) {
	startedBy := map[string]string{}
	for i := range events {
		e := &events[i]
		if e.Outcome == session.Running {
			if match := processID.FindStringSubmatch(e.Text); match != nil && startedBy[match[1]] == "" {
				startedBy[match[1]] = e.CallID
			}
		}
		if e.Tool == "process" && slices.Contains([]string{"poll", "wait", "log"}, argOf(e, "action")) {
			e.Resumes = startedBy[argOf(e, "session_id")]
		}
	}
}

func argOf(call *session.Event, name string) string {
	for _, arg := range call.Args {
		if arg.Name == name {
			return arg.Value
		}
	}
	return ""
}
