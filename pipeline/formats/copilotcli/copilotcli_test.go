package copilotcli

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/vitals/vitals/pipeline/formats/internal/logtest"
	"github.com/vitals/vitals/scoring/session"
)

func event(rowType, fields string) string {
	return `{"type":"` + rowType + `","data":{` + fields + `}}`
}

var start = event("session.start", `"sessionId":"s1","selectedModel":"m1","context":{"cwd":"/shop"}`)

func called(id, tool, arguments string) string {
	return event("assistant.message", fmt.Sprintf(`"outputTokens":5,"toolRequests":[{"toolCallId":%q,"name":%q,"arguments":%s}]`, id, tool, arguments))
}

func printed(id, text string) string {
	return event("tool.execution_complete", fmt.Sprintf(`"toolCallId":%q,"success":true,"result":{"content":%q}`, id, text))
}

func shutdown(input, output int) string {
	return event("session.shutdown", fmt.Sprintf(`"modelMetrics":{"m1":{"usage":{"inputTokens":%d,"outputTokens":%d,"cacheReadTokens":%d}}}`, input, output, input/10))
}

var conversation = []string{
	start,
	event("system.message", `"content":"Be brief"`),
	event("user.message", `"content":"Fix it","transformedContent":"<x>Fix it","attachments":[{"type":"blob","mimeType":"image/png","data":"AAAA"}]`),
	event("system.message", `"content":"Be brief"`),
	event("user.message", `"content":"Use pdf","source":"skill-pdf"`),
	called("c", "view", `{"path":"a.go"}`),
	event("tool.execution_start", `"toolCallId":"c","toolName":"view","arguments":{"path":"a.go"}`),
	printed("c", "<exited with exit code 1>"),
	event("abort", `"reason":"user initiated"`),
	event("session.compaction_complete", `"success":false,"error":"no"`),
	event("session.compaction_complete", `"success":true,"summaryContent":"So far"`),
	event("session.error", `"message":"Overloaded"`),
	shutdown(100, 5),
}

func TestConversation(t *testing.T) {
	t.Parallel()
	s := logtest.Session(t, Format, conversation...)
	logtest.Events(t, s, "injected system_prompt: Be brief", "human: Fix it [image/png 3]", "injected: Use pdf", "tool_call view: path=a.go",
		"tool_result ok: <exited with exit code 1>", "interrupt:", "compaction:", "injected summary: So far", "provider_error: Overloaded")
	logtest.Equal(t, []string{s.ID, s.Dir, s.Model}, []string{"s1", "/shop", "m1"})
	logtest.Equal(t, s.Tokens, session.Tokens{Input: 90, Output: 5, CacheRead: 10})
}

func TestOutcomes(t *testing.T) {
	t.Parallel()
	failed := func(code string) string {
		return event("tool.execution_complete", `"toolCallId":"c","success":false,"error":{"message":"no","code":"`+code+`"}`)
	}
	declined := event("permission.completed", `"toolCallId":"c","result":{"kind":"denied-interactively-by-user"}`)
	for want, rows := range map[string][]string{
		"failed 2: no":    {printed("c", "no\n<exited with exit code 2>")},
		"ok 0: a < b":     {printed("c", "a < b\n<shellId: 4 completed with exit code 0>")},
		"failed: no":      {failed("denied")},
		"rejected: no":    {failed("rejected")},
		"interrupted: no": {event("permission.completed", `"toolCallId":"c","result":{"kind":"cancelled"}`), failed("failure")},
		"rejected:":       {declined, event("tool.execution_complete", `"toolCallId":"c","success":false`)},
	} {
		s := logtest.Session(t, Format, append([]string{start, called("c", "bash", "{}")}, rows...)...)
		logtest.Events(t, s, "tool_call bash:", "tool_result "+want)
	}
}

var polling = []string{
	start, called("c1", "bash", `{"command":"make"}`), printed("c1", "<command with shellId: 7 is still running after 30 seconds. Use read_bash.>"),
	called("c2", "read_bash", `{"shellId":"7"}`), printed("c2", "<shellId: 7 completed with exit code 1>"), called("c3", "read_bash", `{"shellId":"7"}`),
}

func TestReadingAShellResumesItsCommand(t *testing.T) {
	t.Parallel()
	s := logtest.Session(t, Format, polling...)
	logtest.Equal(t, []session.Outcome{s.Events[1].Outcome, s.Events[3].Outcome}, []session.Outcome{session.Running, session.Failed})
	logtest.Equal(t, []string{s.Events[2].Resumes, s.Events[4].Resumes}, []string{"c1", ""})
}

func TestSubagentIsASessionOfItsOwn(t *testing.T) {
	t.Parallel()
	ofAgent := func(rowType, fields string) string { return `{"agentId":"a1",` + event(rowType, fields)[1:] }
	for id, rows := range map[string][]string{
		"c": {event("subagent.started", `"toolCallId":"c"`), event("assistant.message", `"content":"Found","outputTokens":3,"parentToolCallId":"c"`)},
		"a1": {
			ofAgent("subagent.started", `"toolCallId":"c"`), ofAgent("user.message", `"content":"Look","source":"agent-s1"`),
			ofAgent("session.usage_record", `"usage":{"outputTokens":3}`), ofAgent("assistant.message", `"content":"Found","parentToolCallId":"c"`),
		},
	} {
		sessions := logtest.Sessions(t, Format, "", slices.Concat([]string{start, called("c", "task", `{"prompt":"Look"}`)}, rows, []string{shutdown(0, 8)})...)
		parent, child := sessions[0], sessions[1]
		logtest.Events(t, parent, "tool_call task: prompt=Look")
		logtest.Events(t, child, "injected task: Look", "assistant: Found")
		logtest.Equal(t, []string{child.ID, child.ParentID, child.Dir}, []string{id, "s1", "/shop"})
		logtest.Equal(t, []int64{parent.Tokens.Output, child.Tokens.Output}, []int64{5, 3})
	}
}

func TestResumedSessionsTokensCountOnce(t *testing.T) {
	t.Parallel()
	for _, last := range []string{shutdown(300, 10), shutdown(200, 5)} { // of the session, and of the second run
		s := logtest.Session(t, Format, start, called("c1", "view", "{}"), shutdown(100, 5), called("c2", "view", "{}"), last)
		logtest.Equal(t, s.Tokens, session.Tokens{Input: 270, Output: 10, CacheRead: 30})
	}
}

func TestPlaces(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	logtest.Equal(t, logtest.Places(t, Format, home, nil), []string{".copilot/session-state"})
	logtest.Equal(t, logtest.Places(t, Format, home, map[string]string{"COPILOT_HOME": filepath.Join(home, "c")}), []string{"c/session-state"})
}

func FuzzRead(f *testing.F) { logtest.Fuzz(f, Format, conversation, polling) }
