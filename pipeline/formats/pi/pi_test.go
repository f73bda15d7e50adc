package pi

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/vitals/vitals/pipeline/formats/internal/logtest"
	"github.com/vitals/vitals/scoring/session"
)

const header = `{"type":"session","id":"s1","cwd":"/shop"}`

func said(role, fields string) string {
	return `{"type":"message","message":{"role":"` + role + `",` + fields + `}}`
}

func prompt(text string) string { return said("user", `"content":`+logtest.Quote(text)) }

func called(id, tool, arguments string) string {
	return said("assistant", fmt.Sprintf(`"content":[{"type":"toolCall","id":%q,"name":%q,"arguments":%s}]`, id, tool, arguments))
}

func returned(id, text, fields string) string {
	return said("toolResult", fmt.Sprintf(`"toolCallId":%q,"content":[{"type":"text","text":%q}],%s`, id, text, fields))
}

var conversation = []string{
	header,
	`{"type":"session_info","name":"Rounding"}`,
	`{"type":"message","id":"a","message":{"role":"user","content":[{"type":"text","text":"Fix it"},{"type":"image","data":"AAAA","mimeType":"image/png"}]}}`,
	`{"type":"message","id":"a","message":{"role":"user","content":"Fix it"}}`,
	said("assistant", `"content":[{"type":"thinking","thinking":"Hm"},{"type":"text","text":"I"}],"model":"m1","stopReason":"length","usage":{"input":1,"output":2,"cacheRead":3,"cacheWrite":4,"cost":{"total":0.25}}`),
	said("assistant", `"content":[{"type":"toolCall","id":"c","name":"read","arguments":{}}],"stopReason":"aborted"`),
	said("bashExecution", `"command":"ls","output":"a.go"`),
	`{"type":"compaction","summary":"So far","usage":{"input":10,"cost":{"total":0.5}}}`,
	`{"type":"custom_message","content":"A reminder"}`,
	said("assistant", `"content":[],"stopReason":"error","errorMessage":"529 overloaded"`),
	said("assistant", `"content":[],"stopReason":"stop"`),
}

func TestConversation(t *testing.T) {
	t.Parallel()
	s := logtest.Session(t, Format, conversation...)
	logtest.Events(t, s, "human: Fix it [image/png 3]", "assistant truncated: I", "tool_call read:", "interrupt:", "injected: $ ls\na.go",
		"compaction:", "injected summary: So far", "injected: A reminder", "provider_error: 529 overloaded", "assistant:")
	logtest.Equal(t, []string{s.Agent, s.ID, s.Dir, s.Title, s.Model}, []string{"pi", "s1", "/shop", "Rounding", "m1"})
	logtest.Equal(t, s.Tokens, session.Tokens{Input: 11, Output: 2, CacheRead: 3, CacheWrite: 4})
	logtest.Equal(t, *s.CostUSD, 0.75)
}

func TestOutcomes(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ text, fields, want string }{
		{"no\n\nCommand exited with code 2", `"isError":true`, "failed 2: no"},
		{"(no output)\n\nCommand exited with code 1", `"isError":true`, "failed 1:"},
		{"Command exited with code 2", `"details":[1]`, "ok: Command exited with code 2"},
		{"begun\n\nCommand aborted", `"isError":true`, "interrupted: begun\n\nCommand aborted"},
		{"Skipped due to queued user message.", `"isError":true`, "interrupted: Skipped due to queued user message."},
		{"Blocked by user", `"isError":true`, "rejected: Blocked by user"},
		{"no\n\n(Command exited with code 3)", `"details":{"status":"completed","exitCode":3.0}`, "failed 3: no"},
		{"no", `"details":{"status":"error"}`, "failed: no"},
		{"page", `"details":{"status":200}`, "ok: page"},
	} {
		logtest.Events(t, logtest.Session(t, Format, header, returned("c", c.text, c.fields)), "tool_result "+c.want)
	}
}

func TestCallThatOpenClawDroppedIsRestored(t *testing.T) {
	t.Parallel()
	s := logtest.Session(t, Format, header, returned("c", "Tool run not found", `"toolName":"run","isError":true`))
	logtest.Events(t, s, "tool_call run:", "tool_result failed: Tool run not found")
}

func TestPollResumesTheRunningCommand(t *testing.T) {
	t.Parallel()
	const running = `"details":{"status":"running","sessionId":"p1"}`
	poll := `{"action":"poll","sessionId":"p1"}`
	s := logtest.Session(t, Format, header, called("c1", "exec", `{"command":"make"}`), returned("c1", "", running),
		called("c2", "process", poll), returned("c2", "", running), called("c3", "process", poll))
	logtest.Equal(t, s.Events[1].Outcome, session.Running)
	logtest.Equal(t, []string{s.Events[2].Resumes, s.Events[4].Resumes}, []string{"c1", "c1"})
}

func TestHostsWordsAreNotThePersons(t *testing.T) {
	t.Parallel()
	const sender = "Sender (untrusted metadata):\n```json\n{}\n```\n\n[Mon 2026-03-02 10:00 GMT+1]"
	const skill = "<skill name=\"pdf\" location=\"x\">\nNever guess\n</skill>"
	for text, want := range map[string][]string{
		sender + " Hello":              {"injected: " + sender, "human: Hello"},
		skill + "\n\nRead a.pdf":       {"injected: " + skill, "human: Read a.pdf"},
		skill:                          {"injected task: " + skill},
		"[cron:1 news] Sum up":         {"injected task: [cron:1 news] Sum up"},
		"[OpenClaw heartbeat poll]":    {"injected: [OpenClaw heartbeat poll]"},
		"[2026-03-02 10:00:01] panic?": {"human: [2026-03-02 10:00:01] panic?"},
	} {
		logtest.Events(t, logtest.Session(t, Format, header, prompt(text)), want...)
	}
}

func TestOpenClawIsKnownByItsPlaceOrItsFirstRows(t *testing.T) {
	t.Parallel()
	const snapshot = `{"type":"custom","customType":"model-snapshot"}`
	answer := said("assistant", `"content":"Hi","model":"m1"`)
	echo := said("assistant", `"content":"Hi","provider":"openclaw","model":"delivery-mirror"`)

	s := logtest.Session(t, Format, header, snapshot, answer, echo)
	logtest.Events(t, s, "assistant: Hi", "injected: Hi")
	logtest.Equal(t, s.Agent, "openclaw")
	logtest.Equal(t, logtest.Session(t, Format, header, answer, snapshot).Agent, "pi")
	logtest.Equal(t, logtest.Sessions(t, Format, "agents/main/sessions/s1.jsonl", header, answer)[0].Agent, "openclaw")
}

func TestOpenClawsDatabase(t *testing.T) {
	t.Parallel()
	packer, err := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1))
	if err != nil {
		t.Fatal(err)
	}
	db := logtest.NewDatabase(t, "CREATE TABLE transcript_events (session_id, seq, event_json, PRIMARY KEY (session_id, seq))")
	db.Exec("INSERT INTO transcript_events VALUES ('s1', 1, ?), ('s1', 0, ?), ('s1', 2, '{')", prompt("Hello"), header)
	check := func(parentID string, events ...string) {
		sessions, err := db.Sessions(OpenClaw)
		if err != nil || len(sessions) != 1 {
			t.Fatalf("%d sessions, %v", len(sessions), err)
		}
		s := sessions[0]
		logtest.Events(t, s, events...)
		logtest.Equal(t, []any{s.Agent, s.ID, s.ParentID, s.Dir, s.BadLines}, []any{"openclaw", "s1", parentID, "/shop", 1})
	}
	check("", "human: Hello")

	db.Exec("ALTER TABLE transcript_events ADD event_zstd")
	db.Exec("INSERT INTO transcript_events VALUES ('s1', 3, NULL, ?)", packer.EncodeAll([]byte(prompt("Again")), nil))
	db.Exec(`CREATE TABLE session_windows (session_id, session_key, spawned_by, created_at);
		INSERT INTO session_windows VALUES ('p1', 'main', NULL, 1), ('p2', 'main', NULL, 2), ('s1', 'sub', 'main', 3), ('p3', 'main', NULL, 4)`)
	check("p2", "human: Hello", "human: Again")
}

func TestJoinedFilesAreSeparateSessions(t *testing.T) {
	t.Parallel()
	sessions := logtest.Sessions(t, Format, "", header, prompt("One"), `{"type":"session","id":"s2","cwd":"/"}`, prompt("Two"))
	logtest.Equal(t, []string{sessions[0].ID, sessions[1].ID}, []string{"s1", "s2"})
}

func TestPlaces(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	logtest.Equal(t, logtest.Places(t, Format, home, nil), []string{".pi/agent/sessions"})
	moved := map[string]string{"PI_CODING_AGENT_DIR": "~/pi", "PI_CODING_AGENT_SESSION_DIR": filepath.Join(home, "logs"), "OPENCLAW_STATE_DIR": "~/claw"}
	logtest.Equal(t, logtest.Places(t, Format, home, moved), []string{"pi/sessions", "logs"})

	logtest.WriteFile(t, home, "claw/agents/work/agent/auth-profiles.json", "{}")
	logtest.Equal(t, logtest.Places(t, OpenClaw, home, moved), []string{
		"claw/agents/main/agent/openclaw-agent.sqlite", "claw/agents/main/sessions",
		"claw/agents/work/agent/openclaw-agent.sqlite", "claw/agents/work/sessions",
	})
}

func FuzzRead(f *testing.F) {
	logtest.Fuzz(f, Format, conversation, []string{
		header, prompt("<file name=\"a\">b</file>\n[Mon 2026-03-02 10:00 UTC] Hi"), called("c", "process", `{"sessionId":"p"}`),
		returned("c", "no\n\nCommand exited with code 2", `"isError":true,"details":{"status":"running","sessionId":"p"}`),
	})
}
