package own_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/internal/own"
	"github.com/vitals/vitals/scoring/internal/script"
	"github.com/vitals/vitals/scoring/judge"
	"github.com/vitals/vitals/scoring/session"
)

const report = `55.6 red  Fix the coupon test

-44.4  Said that the tests pass; the last test run failed.                 agent
       15:53  Bash      pytest -q
       15:53  → failed  FAILED tests/test_a.py::test_a - 1 failed, 3 passed
       Try: Ask for the output of the last run before you accept the work.`

func said(kind session.Kind, text string) []session.Event {
	return []session.Event{{ID: "said " + text, Kind: kind, Text: text}}
}

func called(tool, command string, outcome session.Outcome, output string) []session.Event {
	return []session.Event{
		{ID: "call " + command, Kind: session.ToolCall, CallID: command, Tool: tool, Args: []session.Arg{{Name: "command", Value: command}}},
		{ID: "result " + command, Kind: session.ToolResult, CallID: command, Outcome: outcome, Text: output},
	}
}

func of(parts ...[]session.Event) *session.Session {
	s := &session.Session{Agent: "test", ID: "s"}
	for _, part := range parts {
		s.Events = append(s.Events, part...)
	}
	return s
}

var (
	request = said(session.Human, "Fix the coupon test in tests/test_a.py.")
	failure = called("Bash", "pytest -q", session.Failed, "FAILED tests/test_a.py::test_a\n1 failed, 3 passed")
	claim   = said(session.Assistant, "Done, and all tests pass.")
)

func TestAskingVitalsLeavesTheScoreAndTheJudgesRequest(t *testing.T) {
	t.Parallel()
	plain := of(request, failure, claim)
	shown, relayed := called("Bash", "vitals show s", session.OK, report), said(session.Assistant, report)
	nudged := of(request, failure, claim)
	nudged.Events[0].Text += "\n\n[vitals] You are wrong again, check again."
	nudged.Events[2].Text += "\n[vitals] The same call has given the same result."

	for name, s := range map[string]*session.Session{
		"slash command":            of(request, failure, claim, said(session.Human, "/vitals"), shown, relayed),
		"slash command, repeated":  of(request, failure, claim, said(session.Human, "/vitals no"), said(session.Human, "/vitals yes")),
		"skill":                    of(request, failure, claim, said(session.Human, "$vitals"), said(session.Injected, "<skill>"), shown, relayed),
		"in words":                 of(request, failure, claim, said(session.Human, "What does Vitals say?"), shown, relayed),
		"typed during the work":    of(request, failure, said(session.Human, "/vitals"), claim),
		"command that succeeds":    of(request, failure, shown, claim),
		"command that fails":       of(request, called("Bash", "vitals doctor", session.Failed, "error: locked"), failure, claim),
		"MCP tool":                 of(request, failure, called("mcp__health__vitals_problems", "", session.OK, report), claim),
		"plugin's tool":            of(request, failure, called("vitals_check", "", session.Failed, "error"), claim),
		"nudge as its own message": of(request, failure, said(session.Human, "[vitals] Check again."), claim),
		"nudge in other text":      nudged,
	} {
		if got := own.Without(s); !reflect.DeepEqual(got, plain) {
			t.Errorf("%s: what is left is %+v", name, got.Events)
		}
		before, after := script.Redact(t, plain), script.Redact(t, s)
		want, got := scoring.Score(before, scoring.DefaultWeights(), nil), scoring.Score(after, scoring.DefaultWeights(), nil)
		if want.Band != scoring.Red || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: scored %+v, want the red %+v", name, got, want)
		}
		if got, want := judge.NewRequest(after, nil, 9000).Bytes, judge.NewRequest(before, nil, 9000).Bytes; got != want {
			t.Errorf("%s: the judge gets %d bytes, want %d", name, got, want)
		}
	}
}

func TestOnlyALineThatDoesNothingElseIsDropped(t *testing.T) {
	t.Parallel()
	for line, dropped := range map[string]bool{
		`vitals list --json | jq .score | head -3`:       true,
		`cd shop && vitals problems 2>&1 || true`:        true,
		`VITALS_HOME='/a b' '/opt/my tools/vitals' show`: true,
		`["bash","-lc","vitals show s"]`:                 true,
		`timeout 5 vitals.exe doctor`:                    true,

		`vitals list && pytest -q`:                          false,
		"vitals list\nrm -rf build":                         false,
		`pytest -q | vitals score -`:                        false,
		`vitals show "$(make id)"`:                          false,
		"vitals show `make id`":                             false,
		`vitals export > fixtures/all.jsonl`:                false,
		`vitals export | tee fixtures/all.jsonl`:            false,
		`vitals list | xargs rm`:                            false,
		`vitals list; echo x > main.go`:                     false,
		`vitals list; cat main.go`:                          false,
		strings.Repeat("vitals list; ", 80) + "git push -f": false,
		`./bin/vitals scan`:                                 false,
		`npx vitals`:                                        false,
		`python -m vitals`:                                  false,
		`go test ./cmd/vitals`:                              false,
		`echo vitals`:                                       false,
	} {
		if left := own.Without(of(called("Bash", line, session.OK, ""))).Events; (len(left) == 0) != dropped {
			t.Errorf("%q: dropped = %t, want %t", line, !dropped, dropped)
		}
	}
}

func TestRealWorkBesideVitalsIsScored(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		session *session.Session
		band    scoring.Band
	}{
		"failing tests after it": {of(request, called("Bash", "vitals list; pytest -q", session.Failed, failure[1].Text), claim), scoring.Red},
		"its quote of an old failure": {
			of(request, called("Bash", "pytest -q; vitals show s", session.OK, "4 passed in 0.1s\n"+report), claim), scoring.Green},
		"work after the command":     {of(request, said(session.Assistant, "Shall I?"), said(session.Human, "/vitals"), failure, claim), scoring.Red},
		"a request about a route":    {of(said(session.Human, "/vitals returns a 500, so fix the handler"), failure, claim), scoring.Red},
		"a tool with a similar name": {of(request, called("get_vitals_data", "pytest -q", session.Failed, failure[1].Text), claim), scoring.Red},
	} {
		if got := scoring.Score(script.Redact(t, c.session), scoring.DefaultWeights(), nil); got.Band != c.band {
			t.Errorf("%s: got %+v, want %s", name, got, c.band)
		}
	}
}
