package replay

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/vitals/vitals/internal/config"
	"github.com/vitals/vitals/pipeline/trace"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/judge"
	"github.com/vitals/vitals/scoring/redact"
	"github.com/vitals/vitals/scoring/session"
)

type event = session.Event

func person(text string) event { return event{Kind: session.Human, Text: text} }
func agent(text string) event  { return event{Kind: session.Assistant, Text: text} }

func bash(id, command string) event {
	return event{Kind: session.ToolCall, CallID: id, Tool: "Bash", Args: []session.Arg{{Name: "command", Value: command}}}
}

func output(id, text string) event {
	return event{Kind: session.ToolResult, CallID: id, Text: text, Outcome: session.OK}
}

func failure(id, text string) event {
	return event{Kind: session.ToolResult, CallID: id, Text: text, Outcome: session.Failed, ExitCode: new(1)}
}

func edit(id string) event {
	return event{Kind: session.ToolCall, CallID: id, Tool: "Edit", Args: []session.Arg{
		{Name: "file_path", Value: "shop/cart.py"}, {Name: "old_string", Value: "a"}, {Name: "new_string", Value: "b"},
	}}
}

// repair has two turns: steps 1 to 8, and 9 to 12.
func repair() []event {
	return []event{
		person("Fix the failing test in shop/cart.py."),
		bash("a", "pytest"), failure("a", "1 failed"),
		edit("b"), output("b", "updated"),
		bash("c", "pytest"), output("c", "9 passed"),
		agent("The tests pass now."),
		person("Commit it."),
		bash("d", "git commit -am fix"), output("d", "1 file changed"),
		agent("Committed."),
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// planOf names the events e1, e2 and so on, unless they have ids.
func planOf(t testing.TB, events []event, o Options) (*Plan, error) {
	t.Helper()
	for i := range events {
		if events[i].ID == "" {
			events[i].ID = fmt.Sprint("e", i+1)
		}
	}
	env := map[string]string{"VITALS_HOME": t.TempDir(), "VITALS_REPLAY_BASE_URL": "http://127.0.0.1/v1", "VITALS_REPLAY_MODEL": "scripted"}
	settings := must(config.Load(func(name string) string { return env[name] }))
	redactor := must(redact.New(settings.Redact))
	s := must(redactor.Session(&session.Session{ID: "s", Agent: "scripted", Events: events}))
	return NewPlan(settings, must(trace.New(redactor, scoring.DefaultWeights(), s)), o)
}

// A scriptedModel gives its replies in turn, and then fails. It calls nobody.
type scriptedModel struct {
	replies [][]event
	asked   [][]event
}

func (m *scriptedModel) Reply(_ context.Context, history, _ *redact.Session, onSend func(*judge.Request)) ([]event, judge.Usage, error) {
	onSend(&judge.Request{})
	if m.asked = append(m.asked, history.Content().Events); len(m.asked) > len(m.replies) {
		return nil, judge.Usage{}, &judge.Failure{Cause: "out of replies"}
	}
	return m.replies[len(m.asked)-1], judge.Usage{Input: 10, Output: 1}, nil
}

// singly makes a reply of each event.
func singly(events ...event) (replies [][]event) {
	for _, e := range events {
		replies = append(replies, []event{e})
	}
	return replies
}

func play(t *testing.T, p *Plan, replies [][]event) (*Run, *scriptedModel) {
	t.Helper()
	live, model := must(p.Live()), &scriptedModel{replies: replies}
	live.model = model
	run, err := live.Run(t.Context())
	if run == nil || (err != nil) != (run.Ending == Failed) {
		t.Fatalf("run %+v with the error %v", run, err)
	}
	return run, model
}

// outline gives each step's number, or "live".
func outline(steps []Step) string {
	var numbers []string
	for _, step := range steps {
		if step.Number == 0 {
			numbers = append(numbers, "live")
		} else {
			numbers = append(numbers, fmt.Sprint(step.Number))
		}
	}
	return strings.Join(numbers, " ")
}
