package opencode

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/vitals/vitals/pipeline/formats/internal/logtest"
	"github.com/vitals/vitals/scoring/session"
)

// A typed is the type of an entry, and its other fields.
type typed struct{ kind, fields string }

func shellBlock(id, state string) string {
	return fmt.Sprintf(`{"type":"tool","id":%q,"name":"shell","state":{"input":{"command":"make"},%s}}`, id, state)
}

var entries = []typed{
	{"user", `"text":"Fix it","files":[{"mime":"image/png","data":"AAAA"}]`},
	{"assistant", `"model":{"id":"m1"},"cost":0.5,"tokens":{"input":4,"output":2,"reasoning":1,"cache":{"read":3}},"error":{"type":"aborted"},` +
		`"content":[{"type":"reasoning","text":"Hm"},{"type":"text","text":"On it"},` + shellBlock("a", `"status":"running"`) + "," +
		shellBlock("b", `"status":"completed","content":[{"text":"no"},{"text":"Exited with code 2"}],"metadata":{"exit":2}`) + "]"},
	{"idle", `"outcome":"interrupted"`},
	{"shell", `"command":"make","output":{"output":"built"}`},
	{"compaction", `"status":"completed","summary":"So far","tokens":{"output":5}`},
	{"synthetic", `"text":"Go on"`},
	{"assistant", `"error":{"type":"provider.unknown","message":"Overloaded"}`},
	{"idle", `"outcome":"failed"`},
	{"user", `"text":"Again"`},
	{"idle", `"outcome":"interrupted"`},
}

func exportOf(created int, entries ...typed) string {
	list := make([]string, len(entries))
	for i, e := range entries {
		list[i] = fmt.Sprintf(`{"id":"msg_%d","type":%q,"time":{"created":%d},%s}`, i, e.kind, 2000+i, e.fields)
	}
	return fmt.Sprintf(`{"info":{"id":"ses_1","title":"Rounding","location":{"directory":"/shop"},"time":{"created":%d}},"messages":[%s]}`, created, strings.Join(list, ","))
}

func TestEntries(t *testing.T) {
	t.Parallel()
	s := logtest.Session(t, Format, exportOf(1000, entries...))
	logtest.Events(t, s, "human: Fix it [image/png 3]", "assistant: On it", "tool_call shell: command=make", "tool_call shell: command=make",
		"tool_result failed 2: no", "interrupt:", "injected: $ make\nbuilt", "compaction:", "injected summary: So far", "injected: Go on",
		"provider_error: Overloaded", "human: Again", "interrupt:")
	logtest.Equal(t, []string{s.ID, s.Dir, s.Title, s.Model}, []string{"ses_1", "/shop", "Rounding", "m1"})
	logtest.Equal(t, s.Tokens, session.Tokens{Input: 4, Output: 8, CacheRead: 3})

	fork := logtest.Session(t, Format, exportOf(2008, entries...))
	logtest.Equal(t, fork.Counts(), session.Counts{HumanTurns: 1, Interrupts: 1})
	logtest.Equal(t, fork.Tokens, session.Tokens{})
}

func TestOutcomesOfEntries(t *testing.T) {
	t.Parallel()
	failed := func(kind, message string) string {
		return fmt.Sprintf(`"status":"error","error":{"type":%q,"message":%q}`, kind, message)
	}
	for state, want := range map[string]session.Outcome{
		`"status":"completed","metadata":{"exit":0}`:              session.OK,
		`"status":"completed","metadata":{"timeout":true}`:        session.Failed,
		`"status":"completed","metadata":{"status":"running"}`:    session.Running,
		failed("tool.execution", "File not found"):                session.Failed,
		failed("permission.rejected", "Permission denied: shell"): session.Failed,
		failed("permission.rejected", "Use the script"):           session.Rejected,
		failed("aborted", "The user declined this tool call"):     session.Rejected,
		failed("aborted", "The user dismissed this question"):     session.Rejected,
		failed("aborted", "Tool execution interrupted"):           session.Interrupted,
	} {
		s := logtest.Session(t, Format, exportOf(1000, typed{"assistant", `"content":[` + shellBlock("a", state) + "]"}))
		if got := s.Events[1].Outcome; got != want {
			t.Errorf("%s is %s, want %s", state, got, want)
		}
	}
}

func TestMigratedSessionIsReadOnceFromItsEntries(t *testing.T) {
	t.Parallel()
	db := logtest.NewDatabase(t, `CREATE TABLE session_v2 (id, parent_id, directory, title, time_created);
		CREATE TABLE session_message (id, session_id, type, seq, data);
		INSERT INTO session_v2 VALUES ('ses_1', NULL, '/shop', 'Rounding', 1000)`)
	for i, e := range slices.Backward(entries) {
		db.Exec("INSERT INTO session_message VALUES (?, 'ses_1', ?, ?, ?)",
			fmt.Sprint("msg_", i), e.kind, 3*i, fmt.Sprintf(`{"time":{"created":%d},%s}`, 2000+i, e.fields))
	}
	want := logtest.Session(t, Format, exportOf(1000, entries...))
	got, err := db.Sessions(Format)
	logtest.Equal(t, err, nil)
	logtest.Equal(t, got, []*session.Session{want})

	db.Exec(`CREATE TABLE session (id, parent_id, directory, title, time_created);
		CREATE TABLE message (id, session_id, data);
		CREATE TABLE part (id, message_id, session_id, data);
		INSERT INTO session (id) VALUES ('ses_1'), ('ses_2');
		INSERT INTO message SELECT id, id, '{"role":"user"}' FROM session;
		INSERT INTO part SELECT id, id, id, '{"type":"text","text":"Old"}' FROM session`)
	got, err = db.Sessions(Format)
	logtest.Equal(t, err, nil)
	logtest.Equal(t, len(got), 2)
	logtest.Equal(t, got[0], want)
	logtest.Events(t, got[1], "human: Old")
}
