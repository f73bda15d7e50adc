package atif_test

import (
	"strings"
	"testing"

	"github.com/vitals/vitals/pipeline/formats/atif"
	"github.com/vitals/vitals/pipeline/formats/internal/logtest"
	"github.com/vitals/vitals/scoring/session"
)

func FuzzRead(f *testing.F) { logtest.Fuzz(f, atif.Format) }

const task = `{"source":"user","message":"Fix it"}`

func trajectory(fields string, steps ...string) string {
	return `{"schema_version":"ATIF-v1.7",` + fields + `,"steps":[` + strings.Join(steps, ",") + "]}"
}

func TestResultsWithNoIDGoToTheLastCalls(t *testing.T) {
	t.Parallel()
	const calls = `{"source":"agent","tool_calls":[{"tool_call_id":"a","function_name":"f"},{"tool_call_id":"b","function_name":"f"}],`
	for results, want := range map[string][]int{
		`{"content":"1"}`:                               {1},
		`{"content":"1"},{"content":"2"}`:               {0, 1},
		`{"source_call_id":"b"},{"source_call_id":"a"}`: {1, 0},
	} {
		s := logtest.Session(t, atif.Format, trajectory(`"session_id":"s"`, calls+`"observation":{"results":[`+results+"]}}"))
		logtest.Equal(t, logtest.Answered(t, s), want)
	}
}

func TestWritersMarksBeatTheShape(t *testing.T) {
	t.Parallel()
	for result, want := range map[string]string{
		`"content":"Error: x"`:                                 "tool_result failed: Error: x",
		`"content":"no","extra":{"tool_result_is_error":true}`: "tool_result failed: no",
		`"content":"no","extra":{"exit_code":2}`:               "tool_result failed 2: no",
		`"content":"no","extra":{"success":false}`:             "tool_result failed: no",
		`"content":"no","extra":{"error":"no"}`:                "tool_result failed: no",
		`"content":"no","extra":{"status":"error"}`:            "tool_result failed: no",
		`"content":"Error: x","extra":{"exit_code":0}`:         "tool_result ok 0: Error: x",
	} {
		step := `{"source":"agent","tool_calls":[{"function_name":"f"}],"observation":{"results":[{` + result + "}]}}"
		logtest.Events(t, logtest.Session(t, atif.Format, trajectory(`"session_id":"s"`, step)), "tool_call f:", want)
	}
}

func TestHarnessIsNoPerson(t *testing.T) {
	t.Parallel()
	steps := []string{
		task, `{"source":"system","message":"Cut","extra":{"context_management":{"type":"compaction"}}}`, `{"source":"user","message":"So far"}`,
		`{"source":"agent","message":"ls","observation":{"results":[{"content":"Parsing error"}]}}`, `{"source":"user","message":"Go on"}`,
	}
	for agent, last := range map[string]string{"codex": "human: Go on", "terminus-2": "injected: Go on"} {
		s := logtest.Session(t, atif.Format, trajectory(`"agent":{"name":"`+agent+`"}`, steps...))
		logtest.Events(t, s, "human: Fix it", "compaction: Cut", "injected summary: So far", "assistant: ls", "injected: Parsing error", last)
	}
}

func TestSubagentsAndCopiesAreNotCountedInTheParent(t *testing.T) {
	t.Parallel()
	const (
		answer = `{"source":"agent","message":"Done","metrics":{"prompt_tokens":9,"cached_tokens":4,"completion_tokens":2}`
		total  = `"final_metrics":{"total_completion_tokens":50}`
	)
	child := trajectory(`"session_id":"run","trajectory_id":"child","agent":{"name":"searcher"}`, answer+`,"is_copied_context":true}`, task, answer+"}")
	sessions := logtest.Sessions(t, atif.Format, "",
		trajectory(`"session_id":"run","agent":{"name":"shop"},`+total+`,"subagent_trajectories":[`+child+"]", task),
		trajectory(total, task),
		trajectory(`"session_id":"helper","agent":{"name":"terminus-2-summarization-summary","extra":{"parent_session_id":"main"}}`, task))
	logtest.Equal(t, len(sessions), 4)
	logtest.Events(t, sessions[1], "inherited assistant: Done", "injected task: Fix it", "assistant: Done")
	logtest.Equal(t, []string{sessions[1].Agent, sessions[1].ID, sessions[1].ParentID}, []string{"shop", "child", "run"})
	logtest.Equal(t, []string{sessions[3].Agent, sessions[3].ParentID}, []string{"terminus-2", "main"})
	logtest.Equal(t, []session.Tokens{sessions[0].Tokens, sessions[1].Tokens, sessions[2].Tokens},
		[]session.Tokens{{}, {Input: 5, Output: 2, CacheRead: 4}, {Output: 50}})
}

func TestOneScreenAnswersEachCommandThatItEchoes(t *testing.T) {
	t.Parallel()
	const screen = "New Terminal Output:\nroot@box:/app# mkae\nbash: mkae: command not found\n(venv) root@box:/app# make\nBuilt #1\nroot@box:/app#\n"
	step := `{"source":"agent","tool_calls":[{"tool_call_id":"a","function_name":"f","arguments":{"keystrokes":"mkae\n"}},` +
		`{"tool_call_id":"b","function_name":"f","arguments":{"keystrokes":"make\n"}}],"observation":{"results":[{"content":` + logtest.Quote(screen) + "}]}}"
	s := logtest.Session(t, atif.Format, trajectory(`"agent":{"name":"terminus-2"}`, step))
	logtest.Events(t, s, "tool_call f: keystrokes=mkae", "tool_call f: keystrokes=make",
		"tool_result failed: bash: mkae: command not found", "tool_result ok: Built #1")
	logtest.Equal(t, logtest.Answered(t, s), []int{0, 1})
}
