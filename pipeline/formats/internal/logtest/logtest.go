// Package logtest lets a reader's test state a log and its session in a few lines.
package logtest

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
	"github.com/vitals/vitals/scoring/session"
)

// Sessions reads lines, none of them corrupt, as a file of that name.
func Sessions(t testing.TB, format logfile.Format, name string, lines ...string) []*session.Session {
	t.Helper()
	var sessions []*session.Session
	log := strings.NewReader(strings.Join(lines, "\n") + "\n")
	report, err := logfile.Read(t.Context(), log, name, []logfile.Format{format}, func(s *session.Session) error {
		sessions = append(sessions, s)
		return nil
	})
	if err != nil || report.BadLines > 0 {
		t.Fatalf("read: %v, with bad lines %v", err, report.FirstBadLines)
	}
	return sessions
}

// Session reads lines as a stream that holds exactly one session.
func Session(t testing.TB, format logfile.Format, lines ...string) *session.Session {
	t.Helper()
	sessions := Sessions(t, format, "", lines...)
	if len(sessions) != 1 {
		t.Fatalf("got %d sessions, want 1", len(sessions))
	}
	return sessions[0]
}

// Equal fails the test where the two differ.
func Equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// Events checks a session against one line for each event, such as
// "human: hi", "tool_call Bash: command=ls" or "tool_result failed 2: no".
func Events(t testing.TB, s *session.Session, want ...string) {
	t.Helper()
	var got []string
	for i := range s.Events {
		got = append(got, describe(&s.Events[i]))
	}
	Equal(t, got, want)
}

func describe(e *session.Event) string {
	head := fmt.Sprintln(e.Kind, e.Purpose, e.Tool, e.Outcome)
	if e.ExitCode != nil {
		head += fmt.Sprintln(*e.ExitCode)
	}
	if e.Truncated {
		head += "truncated "
	}
	if e.Inherited {
		head = "inherited " + head
	}
	var body strings.Builder
	body.WriteString(e.Text)
	for _, arg := range e.Args {
		body.WriteString(fmt.Sprintf(" %s=%s", arg.Name, arg.Value))
	}
	for _, attachment := range e.Attachments {
		body.WriteString(fmt.Sprintf(" [%s %d]", attachment.Type, attachment.Size))
	}
	return strings.TrimSpace(strings.Join(strings.Fields(head), " ") + ": " + strings.TrimSpace(body.String()))
}

// Answered returns, for each result, the place of its call among the calls.
// That is -1 for a result with no call.
func Answered(t testing.TB, s *session.Session) []int {
	t.Helper()
	places := map[string]int{}
	var answered []int
	for _, e := range s.Events {
		place, known := places[e.CallID]
		switch {
		case e.Kind == session.ToolCall && known:
			t.Errorf("two calls have the id %q", e.CallID)
		case e.Kind == session.ToolCall:
			places[e.CallID] = len(places)
		case e.Kind == session.ToolResult && known:
			answered = append(answered, place)
		case e.Kind == session.ToolResult:
			answered = append(answered, -1)
		}
	}
	return answered
}

// Quote returns text as a JSON string.
func Quote(text string) string {
	quoted, _ := json.Marshal(text) // a string can't fail
	return string(quoted)
}
