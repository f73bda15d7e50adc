package signals_test

import (
	"slices"
	"testing"

	"github.com/vitals/vitals/scoring/session"
	"github.com/vitals/vitals/scoring/signals"
)

func TestEditsSayWhichWereNeverChecked(t *testing.T) {
	var s session.Session
	for _, call := range []struct {
		command string
		outcome session.Outcome
	}{
		{"echo 1 > before.py", session.OK},
		{"echo 2 > with.py && pytest", session.OK},
		{"echo 3 > refused.py", session.Rejected},
		{"echo 4 > after.py", session.OK},
		{"echo 5 > notes.md", session.OK},
	} {
		s.Events = append(s.Events,
			session.Event{Kind: session.ToolCall, CallID: call.command, Tool: "bash", Args: []session.Arg{{Name: "command", Value: call.command}}},
			session.Event{Kind: session.ToolResult, CallID: call.command, Outcome: call.outcome})
	}
	want := []signals.Edit{{File: "before.py"}, {File: "with.py"}, {File: "after.py", Unchecked: true}, {File: "notes.md"}}
	if got := signals.Edits(&s); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
