package geminicli

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vitals/vitals/pipeline/formats/internal/logtest"
	"github.com/vitals/vitals/scoring/session"
)

const opening = `{"sessionId":"s1","projectHash":"h"}`

func said(id, kind, text string) string {
	return fmt.Sprintf(`{"id":%q,"type":%q,"content":[{"text":%q}]}`, id, kind, text)
}

func answer(id, text, calls string) string {
	return fmt.Sprintf(`{"id":%q,"type":"gemini","content":%q,"model":"m1","tokens":{"input":10,"cached":4,"output":2,"thoughts":1},"toolCalls":[%s]}`, id, text, calls)
}

func shell(status, field, text string) string {
	return fmt.Sprintf(`{"id":"c","name":"run_shell_command","args":{"command":"make"},"status":%q,"result":[{"functionResponse":{"id":"c","response":{%q:%q}}}]}`, status, field, text)
}

var rows = []string{
	opening,
	said("a", "user", "Build it"),
	answer("b", "On it", ""),
	answer("b", "On it", `{"id":"c","name":"run_shell_command","args":{"command":"make"},"status":"scheduled"}`),
	answer("b", "On it", shell("success", "output", "Output: done")),
	`{"id":"d","type":"user","content":[{"functionResponse":{"id":"c","response":{"output":"Output: done"}}}]}`,
	`{"$rewindTo":"b"}`,
	`{"$set":{"summary":"The build","messages":[` + said("a", "user", "Build it") + "," + said("e", "user", "Build it") + `]}}`,
	said("f", "error", "[API Error: overloaded]"),
	said("g", "info", "Request cancelled."),
}

func TestMessageThatIsWrittenAgainCountsOnce(t *testing.T) {
	t.Parallel()
	s := logtest.Session(t, Format, rows...)
	logtest.Events(t, s, "human: Build it", "assistant: On it", "tool_call run_shell_command: command=make", "tool_result ok: done",
		"provider_error: [API Error: overloaded]", "interrupt: Request cancelled.")
	logtest.Equal(t, []string{s.ID, s.Title, s.Model}, []string{"s1", "The build", "m1"})
	logtest.Equal(t, s.Tokens, session.Tokens{Input: 6, Output: 3, CacheRead: 4})
}

func TestDocumentAndRowsGiveTheSameSession(t *testing.T) {
	t.Parallel()
	messages := []string{said("a", "user", "Build it"), answer("b", "On it", shell("success", "output", "Output: done"))}
	document := `{"sessionId":"s1","projectHash":"h","messages":[` + strings.Join(messages, ",") + `]}`
	logtest.Equal(t, logtest.Session(t, Format, document), logtest.Session(t, Format, rows[:6]...))
}

func TestLaterCallsOfAMessageChangeNoEarlierEvent(t *testing.T) {
	t.Parallel()
	call := func(id, seconds string) string {
		return fmt.Sprintf(`{"id":%[1]q,"name":%[1]q,"status":"success","timestamp":"2026-03-01T09:00:%[2]sZ"}`, id, seconds)
	}
	together := call("a", "00.000") + "," + call("b", "00.001")
	before := logtest.Session(t, Format, opening, answer("m", "", together))
	after := logtest.Session(t, Format, opening, answer("m", "", together+","+call("c", "02.000")))
	logtest.Events(t, after, "tool_call a:", "tool_call b:", "tool_result ok:", "tool_result ok:", "tool_call c:", "tool_result ok:")
	logtest.Equal(t, after.Events[:4], before.Events)
}

func TestOutcomes(t *testing.T) {
	t.Parallel()
	const before, after = "Command: make\nDirectory: (root)\nOutput: ", "\nSignal: 0\nBackground PIDs: (none)\nProcess Group PGID: 7"
	for _, c := range []struct{ status, field, text, want string }{
		{"success", "output", before + "no\nError: (none)\nExit Code: 2" + after, "failed 2: no"},
		{"success", "output", before + "(empty)\nError: (none)\nExit Code: 0" + after, "ok 0:"},
		{"success", "output", "<untrusted_context>\nOutput: no\nExit Code: 3\nProcess Group PGID: 7\n</untrusted_context>", "failed 3: no"},
		{"success", "output", "Output: a\nExit Code: 1\nb\nProcess Group PGID: 7", "ok: a\nExit Code: 1\nb"},
		{"success", "output", "<untrusted_context>\nOutput: no\nExit Code: 3\n</untrusted_context>\n\n<hook_context>Lint it</hook_context>", "failed 3: no"},
		{"success", "output", "<tool_output_masked>\nOutput: no\nExit Code: 3\nProcess Group PGID: 7\n\nOutput too large. Full output available at: /a\n</tool_output_masked>", "failed 3: no"},
		{"success", "output", "Output: (empty)\nSignal: 9", "failed:"},
		{"success", "output", "Command was cancelled by user", "interrupted: Command was cancelled by user"},
		{"success", "output", "Command moved to background", "running: Command moved to background"},
		{"error", "error", "Denied by policy", "failed: Denied by policy"},
		{"cancelled", "error", "Reason: User denied execution.", "rejected: Reason: User denied execution."},
		{"cancelled", "error", "Reason: Operation cancelled", "interrupted: Reason: Operation cancelled"},
	} {
		s := logtest.Session(t, Format, opening, answer("a", "", shell(c.status, c.field, c.text)))
		logtest.Events(t, s, "tool_call run_shell_command: command=make", "tool_result "+c.want)
	}
}

func TestHostsWordsAreNotThePersons(t *testing.T) {
	t.Parallel()
	const context = "<session_context>\n- **Workspace Directories:**\n  - /shop\n</session_context>"
	s := logtest.Session(t, Format, opening, said("a", "user", context), said("b", "user", "System: Please continue."),
		said("c", "user", "See @a\n--- Content from referenced files ---\nYou are wrong"),
		`{"id":"d","type":"user","content":[{"text":"Review the diff"},{"inlineData":{"mimeType":"image/png","data":"AAAA"}}],"displayContent":[{"text":"/review"}]}`)
	logtest.Events(t, s, "injected: "+context, "injected: System: Please continue.",
		"human: See @a", "injected: --- Content from referenced files ---\nYou are wrong", "human: /review [image/png 3]", "injected: Review the diff")
	logtest.Equal(t, s.Dir, "/shop")
}

func TestHistoryThatACompressionKeepsIsNotReadAgain(t *testing.T) {
	t.Parallel()
	const snapshot = "<state_snapshot>So far</state_snapshot>"
	s := logtest.Session(t, Format, opening, said("a", "user", "Go on"), answer("b", "Done", ""),
		said("c", "user", snapshot), said("d", "gemini", "Got it."), said("e", "user", "Go on"), said("f", "gemini", "Done"), said("g", "info", ""),
		said("h", "user", "Go on"), answer("i", "Done", ""), said("j", "user", "Go on"))
	logtest.Events(t, s, "human: Go on", "assistant: Done", "compaction:", "injected summary: "+snapshot, "human: Go on", "assistant: Done", "human: Go on")
}

func TestPlaceGivesTheParentAndTheProject(t *testing.T) {
	t.Parallel()
	project := filepath.Dir(logtest.WriteFile(t, t.TempDir(), "shop/.project_root", "/home/ann/shop\n"))
	child := []string{`{"sessionId":"s2","projectHash":"h","kind":"subagent"}`, said("a", "user", "Look")}
	s := logtest.Sessions(t, Format, filepath.Join(project, "chats", "s1", "s2.jsonl"), child...)[0]
	logtest.Events(t, s, "injected task: Look")
	logtest.Equal(t, []string{s.ID, s.ParentID, s.Dir}, []string{"s2", "s1", "/home/ann/shop"})

	if s := logtest.Sessions(t, Format, filepath.Join(project, "chats", "session-1.json"), child...)[0]; s.ParentID != "s2" || s.ID == "s2" {
		t.Errorf("a subagent under its parent's id is %q, with the parent %q", s.ID, s.ParentID)
	}
}

func TestProjectIsFoundByItsHash(t *testing.T) {
	t.Parallel()
	for root, file := range map[string]string{"/home/ann/shop": "/src/a.go", `C:\shop`: `\a.go`} {
		hashed := fmt.Sprintf(`{"sessionId":"s1","projectHash":"%x"}`, sha256.Sum256([]byte(root)))
		s := logtest.Session(t, Format, hashed, answer("a", "Wrote /etc/hosts and "+root+file+".", ""))
		logtest.Equal(t, s.Dir, root)
	}
}

const saved = `[{"role":"user","parts":[{"text":"List"}]},` +
	`{"role":"model","parts":[{"text":"Hm","thought":true},{"functionCall":{"name":"glob","args":{"pattern":"*"}}}]},` +
	`{"role":"user","parts":[{"functionResponse":{"name":"glob","response":{"error":"no"}}}]},{"role":"model","parts":[{"text":"None"}]}]`

func TestSavedChat(t *testing.T) {
	t.Parallel()
	for _, log := range []string{saved, `{"history":` + saved + `}`} {
		s := logtest.Session(t, Format, log)
		logtest.Events(t, s, "human: List", "tool_call glob: pattern=*", "tool_result failed: no", "assistant: None")
		logtest.Equal(t, logtest.Answered(t, s), []int{0})
	}
}

func TestPlaces(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	logtest.Equal(t, logtest.Places(t, Format, home, map[string]string{"GEMINI_CLI_HOME": filepath.Join(home, "g")}), []string{"g/.gemini/tmp"})
	logtest.WriteFile(t, home, ".cache/.gemini/tmp/shop/logs.json", "[]")
	logtest.Equal(t, logtest.Places(t, Format, home, nil), []string{".gemini/tmp", ".cache/.gemini/tmp"})
}

func FuzzRead(f *testing.F) {
	logtest.Fuzz(f, Format, rows, []string{saved},
		[]string{opening, answer("a", "", shell("success", "output", "Command: a\nDirectory: b\nOutput: c\nExit Code: 1\nSignal: 0"))})
}
