package sweagent_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/vitals/vitals/pipeline/formats/internal/logtest"
	"github.com/vitals/vitals/pipeline/formats/sweagent"
	"github.com/vitals/vitals/scoring/session"
)

func FuzzRead(f *testing.F) { logtest.Fuzz(f, sweagent.Format) }

func run(t *testing.T, status string, steps ...string) *session.Session {
	t.Helper()
	const history = `[{"role":"user","content":"Like so","is_demo":true},{"role":"user","content":"Fix it"},` +
		`{"role":"assistant","action":"edit 'a' 'b'","tool_calls":[{"function":{"name":"edit","arguments":{"search":"a","replace":"b"}}}]}]`
	return logtest.Session(t, sweagent.Format,
		fmt.Sprintf(`{"trajectory":[%s],"history":%s,"info":{"exit_status":%q}}`, strings.Join(steps, ","), history, status))
}

func step(action, observation string) string {
	return fmt.Sprintf(`{"action":%q,"observation":%q,"state":"{\"open_file\":\"a.py\"}"}`, action, observation)
}

func TestActionsAreCallsAndTheToolsWordsTellFailures(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ action, observation, call, outcome string }{
		{"edit 'a' 'b'", "Replaced 1", "edit: search=a replace=b path=a.py", "ok"},
		{"edit 1:2\nx = (\nend_of_edit\n", "Your proposed edit has introduced new syntax error(s).", "edit: at=1:2 replacement=x = (\n path=a.py", "failed"},
		{`open "my file.py" 9`, "File my file.py not found", "open: path=my file.py line=9", "failed"},
		{"open log.txt", "[File: log.txt]\nexit code: 1", "open: path=log.txt", "ok"},
		{"str_replace_editor view /a", "The path /a does not exist.", "str_replace_editor: command=view path=/a", "failed"},
		{"search_dir x", `No matches found for "x"`, "search_dir: x", "ok"},
		{"git -h", "usage: git", "bash: command=git -h", "ok"},
		{"sleep 99", "EXECUTION TIMED OUT", "bash: command=sleep 99", "failed"},
	} {
		logtest.Events(t, run(t, "submitted", step(c.action, c.observation)), "human: Fix it", "tool_call "+c.call, "tool_result "+c.outcome+": "+c.observation)
	}
}

func TestHarnessEndingIsNoAnswer(t *testing.T) {
	t.Parallel()
	logtest.Events(t, run(t, "submitted (exit_cost)", step("exit_cost", "diff")), "human: Fix it", "injected: Cost limit reached: exit_cost")
	logtest.Events(t, run(t, "exit_api", `{"thought":"Hm"}`, `{"thought":"Exit due to retry error"}`),
		"human: Fix it", "assistant: Hm", "injected: No action found in the reply.", "provider_error: The model's API failed: exit_api")
}

func TestHistoryAloneIsARun(t *testing.T) {
	t.Parallel()
	s := logtest.Session(t, sweagent.Format,
		`{"history":[{"role":"user","content":"Fix it","agent":"main"},{"role":"assistant","thought":"Look","action":"ls"},{"role":"user","content":"a.py"}]}`)
	logtest.Events(t, s, "human: Fix it", "assistant: Look", "tool_call bash: command=ls", "tool_result ok: a.py")
}

func TestMiniObservationsAreNoHumanTurns(t *testing.T) {
	t.Parallel()
	messages := []string{
		`{"role":"user","content":"Fix it"}`,
		`{"role":"assistant","content":` + logtest.Quote("Build\n```bash\nmake\n```") + "}",
		`{"role":"user","content":"<returncode>2</returncode>\n<output>\nno rule</output>"}`,
		`{"role":"user","content":"Format error","extra":{"interrupt_type":"FormatError","model_response":"Hm"}}`,
		`{"role":"assistant","extra":{"actions":[{"command":"rm a"}]}}`,
		`{"role":"user","content":"No","extra":{"interrupt_type":"UserRejection"}}`,
		`{"role":"exit","content":"LimitsExceeded"}`,
	}
	s := logtest.Session(t, sweagent.Format,
		`{"trajectory_format":"mini-swe-agent-1.1","info":{"exit_status":"LimitsExceeded"},"messages":[`+strings.Join(messages, ",")+"]}")
	logtest.Events(t, s, "human: Fix it", "assistant: Build", "tool_call bash: command=make", "tool_result failed 2: no rule", "assistant: Hm", "injected: Format error",
		"tool_call bash: command=rm a", "tool_result rejected: No", "injected: Step or cost limit reached: LimitsExceeded")
	logtest.Equal(t, s.Agent, "mini-swe-agent")
}
