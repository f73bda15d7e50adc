package atif_test

import (
	"fmt"
	"testing"

	"github.com/vitals/vitals/pipeline/formats/atif"
	"github.com/vitals/vitals/pipeline/formats/internal/logtest"
	"github.com/vitals/vitals/scoring/session"
)

func runOf(t *testing.T, agent string, steps ...string) *session.Session {
	t.Helper()
	return logtest.Session(t, atif.Format, trajectory(`"agent":{"name":"`+agent+`"}`, steps...))
}

// used is a step with one call, as the versions of Harbor that fill its message write it.
func used(id, tool, arguments, output, extra string) string {
	return fmt.Sprintf(`{"source":"agent","message":"Executed %[2]s %[1]s","tool_calls":[{"tool_call_id":%[1]q,"function_name":%[2]q,"arguments":{%[3]s}}],`+
		`"observation":{"results":[{"source_call_id":%[1]q,"content":%[4]q}]},"extra":{%[5]s}}`, id, tool, arguments, output, extra)
}

func TestAgentsOwnPromptsAreNotThePersons(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ agent, text, want string }{
		{"codex", "<environment_context>", "injected: <environment_context>"},
		{"codex", "<turn_aborted>", "interrupt: <turn_aborted>"},
		{"claude-code", "<task-notification>", "injected: <task-notification>"},
		{"claude-code", `{"type": "text", "text": "[Request interrupted by user]"}`, "interrupt: [Request interrupted by user]"},
		{"claude-code", "<system-reminder></system-reminder>Hi<system-reminder></system-reminder>", "human: <system-reminder></system-reminder>Hi<system-reminder></system-reminder>"},
		{"gemini-cli", "System: Please continue.", "injected: System: Please continue."},
		{"copilot-cli", "<skill-context>", "injected: <skill-context>"},
		{"shop", "<skill-context>", "human: <skill-context>"},
	} {
		logtest.Events(t, runOf(t, c.agent, `{"source":"user","message":`+logtest.Quote(c.text)+"}", task), c.want, "human: Fix it")
	}
}

func TestAgentsOwnResultsKeepTheirMeaning(t *testing.T) {
	t.Parallel()
	const refusal = "The user doesn't want to proceed."
	for _, c := range []struct{ agent, tool, output, extra, want string }{
		{"claude-code", "Bash", "Error: x\n\n[stdout]\nError: x", `"tool_result_metadata":{"raw_tool_result":{"content":"Error: x"}}`, "ok: Error: x"},
		{"claude-code", "Bash", refusal, `"tool_result_is_error":true`, "rejected: " + refusal},
		{"codex", "exec_command", "Chunk ID: 1a\nWall time: 1 seconds\nProcess exited with code 2\nOutput:\nno", "", "failed 2: no"},
		{"codex", "shell", "no", `"tool_metadata":{"exit_code":2}`, "failed 2: no"},
		{"codex", "shell", "no", `"tool_call_details":{"a":{"metadata":{"exit_code":2}}}`, "failed 2: no"},
		{"gemini-cli", "run_shell_command", "Output: no\nway\nExit Code: 2\nProcess Group PGID: 7", "", "failed 2: no\nway"},
		{"pi", "bash", "Command aborted", `"is_error":true`, "interrupted: Command aborted"},
	} {
		logtest.Events(t, runOf(t, c.agent, used("a", c.tool, "", c.output, c.extra)), "tool_call "+c.tool+":", "tool_result "+c.want)
	}
}

func TestPollWaitsForTheCommandThatCodexStarted(t *testing.T) {
	t.Parallel()
	s := runOf(t, "codex", used("a", "exec_command", "", "Process running with session ID 7\nOutput:\n", ""),
		used("b", "write_stdin", `"session_id":7`, "Process exited with code 1\nOutput:\n", ""))
	logtest.Events(t, s, "tool_call exec_command:", "tool_result running:", "tool_call write_stdin: session_id=7", "tool_result failed 1:")
	logtest.Equal(t, s.Events[2].Resumes, "a")
}

func TestStepThatIsNoAnswerIsNotReadAsOne(t *testing.T) {
	t.Parallel()
	s := runOf(t, "pi", task, `{"source":"agent","message":"","extra":{"stop_reason":"aborted"}}`, `{"source":"agent","message":"","extra":{"stop_reason":"error"}}`,
		`{"source":"agent","message":"All done","extra":{"pi_event_type":"compaction"}}`, `{"source":"agent","message":"I","extra":{"stop_reason":"length"}}`)
	logtest.Events(t, s, "human: Fix it", "interrupt:", "provider_error:", "compaction:", "injected summary: All done", "assistant truncated: I")
}

func TestCacheWritesAreCountedApart(t *testing.T) {
	t.Parallel()
	for _, prompt := range []int{12, 62} { // without them and with them
		step := fmt.Sprintf(`{"source":"agent","metrics":{"prompt_tokens":%d,"cached_tokens":10,"extra":{"cache_creation_input_tokens":50}}}`, prompt)
		logtest.Equal(t, runOf(t, "claude-code", step).Tokens, session.Tokens{Input: 2, CacheRead: 10, CacheWrite: 50})
	}
}

func TestConversionYieldsToTheAgentsOwnLog(t *testing.T) {
	t.Parallel()
	logtest.Equal(t, []bool{runOf(t, "codex", task).Partial, runOf(t, "terminus-2", task).Partial}, []bool{true, false})
}
