package codex_test

import (
	"testing"

	"github.com/vitals/vitals/pipeline/formats/internal/logtest"
	"github.com/vitals/vitals/scoring/session"
)

func TestHeaderGivesTheOutcomeAndIsTakenOff(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"Exit code: 1\nWall time: 0.1 seconds\nOutput:\nboom":                    "failed 1: boom",
		"Chunk ID: a1\nWall time: 1\nProcess exited with code 0\nOutput:\nfine":  "ok 0: fine",
		"Chunk ID: a1\nProcess exited with code 0\nOutput:\nExit code: 1":        "ok 0: Exit code: 1",
		"Exit code: 0\nOutput:\npatch rejected by user":                          "ok 0: patch rejected by user",
		"Chunk ID: a1\nProcess running with session ID 7\nOutput:\nerror: retry": "running: error: retry",
		"Script running\nWall time 1 seconds\nOutput:\n":                         "running:",
		"Script failed\nWall time 1 seconds\nOutput:\nTypeError":                 "failed: TypeError",
		`{"output":"Done","metadata":{"exit_code":0}}`:                           "ok 0: Done",
	} {
		logtest.Events(t, read(t, output("c", text)), "tool_result "+want)
	}
}

func TestOutputWithNoHeaderIsJudgedByItsOpening(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"apply_patch verification failed: no such line":                         "failed",
		`Rejected("This action was rejected due to unacceptable risk")`:         "failed",
		"exec command rejected by user":                                         "rejected",
		`Rejected("patch rejected by user")`:                                    "rejected",
		`exec_command failed: CreateProcess { Rejected(\"rejected by user\") }`: "rejected",
		"aborted":                    "interrupted",
		"aborted by user after 3.1s": "interrupted",
		"Wall time: 3.1 seconds\naborted by user":  "interrupted",
		"Offer 12 was rejected by user alice":      "ok",
		"aborted_jobs.csv":                         "ok",
		"Job 12\naborted by user":                  "ok",
		"Process list\nbackup\nExit code: 1":       "ok",
		`{"note":"exec command rejected by user"}`: "ok",
	} {
		logtest.Events(t, read(t, output("c", text)), "tool_result "+want+": "+text)
	}
}

func TestPollResumesTheCallThatStartedItsProcess(t *testing.T) {
	t.Parallel()
	const running, poll = "Process running with session ID 7\nOutput:\n", `{"session_id":7}`
	s := read(t,
		call("build", "exec_command", "{}"), output("build", running),
		call("p1", "write_stdin", poll), output("p1", running),
		call("p2", "write_stdin", poll), output("p2", "Process exited with code 1\nOutput:\n"),
		call("serve", "exec_command", "{}"), output("serve", running),
		call("p3", "write_stdin", poll),
	)
	var resumed []string
	for _, e := range s.Events {
		if e.Kind == session.ToolCall {
			resumed = append(resumed, e.Resumes)
		}
	}
	logtest.Equal(t, resumed, []string{"", "build", "build", "", "serve"})
	logtest.Equal(t, s.Counts().FailedToolCalls, 1)
}

func TestEventMarksACallFailedBeforeOrAfterItsOutput(t *testing.T) {
	t.Parallel()
	for end, want := range map[string]string{
		event("mcp_tool_call_end", `,"call_id":"c","result":{"Err":"closed"}`):        "failed",
		event("mcp_tool_call_end", `,"call_id":"c","result":{"Ok":{"isError":true}}`): "failed",
		event("patch_apply_end", `,"call_id":"c","success":false`):                    "failed",
		event("mcp_tool_call_end", `,"call_id":"c","result":{"Ok":{},"Err":null}`):    "ok",
		event("patch_apply_end", `,"call_id":"c","success":"yes"`):                    "ok",
		event("patch_apply_end", `,"call_id":"other","success":false`):                "ok",
	} {
		logtest.Events(t, read(t, end, output("c", "text")), "tool_result "+want+": text")
		logtest.Events(t, read(t, output("c", "text"), end), "tool_result "+want+": text")
	}
}

func TestRejectedPatchIsNotAlsoFailed(t *testing.T) {
	t.Parallel()
	s := read(t, event("patch_apply_end", `,"call_id":"c","success":false`), output("c", "patch rejected by user"))
	logtest.Events(t, s, "tool_result rejected: patch rejected by user")
}

func TestCustomToolTakesFreeText(t *testing.T) {
	t.Parallel()
	s := read(t,
		row("response_item", `"type":"custom_tool_call","call_id":"c","name":"apply_patch","input":"*** Begin Patch"`),
		row("response_item", `"type":"custom_tool_call_output","call_id":"c","output":[{"type":"input_text","text":"Done"}]`),
	)
	logtest.Events(t, s, "tool_call apply_patch: *** Begin Patch", "tool_result ok: Done")
}

func TestWebSearchIsAnsweredAtOnce(t *testing.T) {
	t.Parallel()
	search := row("response_item", `"type":"web_search_call","action":{"query":"go"}`)
	s := read(t, search, search)
	logtest.Events(t, s, "tool_call web_search: query=go", "tool_result ok:", "tool_call web_search: query=go", "tool_result ok:")
	logtest.Equal(t, logtest.Answered(t, s), []int{0, 1})
}

func TestCallWrittenTwiceIsReadOnce(t *testing.T) {
	t.Parallel()
	s := read(t, call("c", "ls", "{}"), output("c", "a"), call("c", "ls", "{}"), output("c", "a"))
	logtest.Events(t, s, "tool_call ls:", "tool_result ok: a")
}

func TestCallThatReusesAnIDIsAnotherCall(t *testing.T) {
	t.Parallel()
	s := read(t,
		call("c", "edit", "{}"), event("patch_apply_end", `,"call_id":"c","success":false`), output("c", "no"),
		call("c", "ls", "{}"), output("c", "a"),
	)
	logtest.Events(t, s, "tool_call edit:", "tool_result failed: no", "tool_call ls:", "tool_result ok: a")
	logtest.Equal(t, logtest.Answered(t, s), []int{0, 1})
}
