package pulse

import (
	"math"
	"strings"
	"testing"

	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/redact"
)

const branch = `{"schema_version": 1, "harness": "pi", "session_id": "s", "branch_leaf_id": "l", "messages": [
	{"id": "1", "role": "user", "content": ["Run", {"text": "the tests."}, {"type": "image"}], "timestamp": 1772355600000},
	{"id": "2", "role": "assistant", "content": ""},
	{"id": "3", "role": "tool", "tool_name": "bash", "content": "make\nno rule", "tool_error": true},
	{"id": "4", "role": "assistant", "tool_calls": {"name": "bash", "arguments": {"command": "pytest"}}},
	{"id": "5", "role": "tool", "content": "1 failed", "tool_error": 1},
	{"id": "6", "role": "assistant", "content": "All tests pass."}]}`

func TestInterruptsAndThePersonsOwnCommandsAreNotTheAgents(t *testing.T) {
	request, err := ReadRequest(strings.NewReader(branch))
	if err != nil {
		t.Fatal(err)
	}
	s, err := request.session(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var events []string
	for _, e := range s.Events {
		events = append(events, string(e.Kind)+string(e.Outcome))
	}
	if got, want := strings.Join(events, " "), "human injected tool_call tool_resultfailed assistant"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func FuzzAnalyze(f *testing.F) {
	redactor, err := redact.New(redact.Options{})
	if err != nil {
		f.Fatal(err)
	}
	f.Add(branch)
	f.Fuzz(func(t *testing.T, input string) {
		request, err := ReadRequest(strings.NewReader(input))
		if err != nil {
			return
		}
		a, err := request.Analyze(t.Context(), redactor, scoring.DefaultWeights())
		if err != nil {
			t.Fatalf("a valid request got no answer: %v", err)
		}
		if sum := float64(a.Attribution.Agent + a.Attribution.User + a.Attribution.Other); sum != 0 && math.Abs(sum-100) > 1e-9 || a.Score < 0 || a.Score > 100 {
			t.Errorf("the score is %d, and the shares add up to %v", a.Score, sum)
		}
	})
}
