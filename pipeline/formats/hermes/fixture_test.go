package hermes_test

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/vitals/vitals/internal/testenv/expect"
	"github.com/vitals/vitals/pipeline/formats"
	"github.com/vitals/vitals/scoring/session"
)

// oldSchema has what every version has, and currentSchema what 0.19 adds.
const (
	oldSchema = `
		CREATE TABLE sessions (id TEXT PRIMARY KEY, source TEXT, user_id TEXT, model TEXT, model_config TEXT, system_prompt TEXT,
			parent_session_id TEXT, started_at REAL, ended_at REAL, end_reason TEXT, input_tokens INTEGER, output_tokens INTEGER);
		CREATE TABLE messages (id INTEGER PRIMARY KEY AUTOINCREMENT, session_id TEXT, role TEXT, content TEXT,
			tool_call_id TEXT, tool_calls TEXT, timestamp REAL);
		CREATE INDEX idx_messages_session ON messages(session_id, timestamp);`
	currentSchema = oldSchema + `
		ALTER TABLE sessions ADD cwd TEXT; ALTER TABLE sessions ADD title TEXT;
		ALTER TABLE sessions ADD chat_id TEXT; ALTER TABLE sessions ADD display_name TEXT; ALTER TABLE sessions ADD origin_json TEXT;
		ALTER TABLE sessions ADD cache_read_tokens INTEGER; ALTER TABLE sessions ADD cache_write_tokens INTEGER;
		ALTER TABLE sessions ADD reasoning_tokens INTEGER; ALTER TABLE sessions ADD cost_status TEXT;
		ALTER TABLE sessions ADD estimated_cost_usd REAL; ALTER TABLE sessions ADD actual_cost_usd REAL;
		ALTER TABLE messages ADD finish_reason TEXT; ALTER TABLE messages ADD reasoning TEXT; ALTER TABLE messages ADD api_content TEXT;
		ALTER TABLE messages ADD observed INTEGER DEFAULT 0;
		ALTER TABLE messages ADD active INTEGER DEFAULT 1; ALTER TABLE messages ADD compacted INTEGER DEFAULT 0;`
)

// A row holds values by column.
type row map[string]any

func (r row) with(column string, value any) row {
	changed := maps.Clone(r)
	changed[column] = value
	return changed
}

func user(text string) row { return row{"role": "user", "content": text} }

func assistant(text string) row { return row{"role": "assistant", "content": text} }

func call(id string) row { return callOf(id, "terminal", `{"command": "make"}`) }

func callOf(id, tool, arguments string) row {
	calls := fmt.Sprintf(`[{"id": %q, "function": {"name": %q, "arguments": %q}}]`, id, tool, arguments)
	return row{"role": "assistant", "content": "", "tool_calls": calls}
}

func result(id, content string) row {
	return row{"role": "tool", "tool_call_id": id, "content": content}
}

// A fixture is a state.db with its writer still connected, and a clock.
type fixture struct {
	t    *testing.T
	db   *sql.DB
	path string
	now  float64
}

func newFixture(t *testing.T) *fixture { return newFixtureWith(t, currentSchema) }

func newFixtureWith(t *testing.T, schema string) *fixture {
	t.Helper()
	f := &fixture{t: t, path: filepath.Join(t.TempDir(), "state.db"), now: 1_780_000_000}
	var err error
	f.db, err = sql.Open("sqlite", f.path)
	expect.NoError(t, err)
	f.db.SetMaxOpenConns(1)
	t.Cleanup(func() { _ = f.db.Close() })
	f.exec("PRAGMA synchronous = OFF; PRAGMA journal_mode = WAL;" + schema)
	return f
}

func (f *fixture) exec(statement string, args ...any) {
	f.t.Helper()
	_, err := f.db.ExecContext(f.t.Context(), statement, args...)
	expect.NoError(f.t, err)
}

func (f *fixture) insert(table string, defaults, r row) {
	f.t.Helper()
	maps.Copy(defaults, r)
	var columns []string
	var values []any
	for column, value := range defaults {
		columns, values = append(columns, column), append(values, value)
	}
	f.exec(fmt.Sprintf("INSERT INTO %s (%s) VALUES (?%s)", table, strings.Join(columns, ","), strings.Repeat(",?", len(values)-1)), values...)
}

func (f *fixture) start(id string, columns row) {
	f.t.Helper()
	f.now += 10
	f.insert("sessions", row{"id": id, "source": "cli", "started_at": f.now}, columns)
}

// add writes rows at the pace of a conversation.
func (f *fixture) add(id string, rows ...row) { f.t.Helper(); f.write(id, 10, rows) }

// addAtOnce writes rows as a compaction or a branch does.
func (f *fixture) addAtOnce(id string, rows ...row) { f.t.Helper(); f.write(id, 1e-6, rows) }

func (f *fixture) write(id string, pause float64, rows []row) {
	f.t.Helper()
	for _, r := range rows {
		f.now += pause
		f.insert("messages", row{"session_id": id, "timestamp": f.now}, r)
	}
}

func (f *fixture) compact(id string, rows ...row) {
	f.t.Helper()
	f.now += 10
	f.exec("UPDATE messages SET active = 0, compacted = 1 WHERE session_id = ? AND active = 1", id)
	f.addAtOnce(id, rows...)
}

func (f *fixture) compactInto(parent, child string, columns row, rows ...row) {
	f.t.Helper()
	f.start(child, columns.with("parent_session_id", parent))
	f.exec("UPDATE sessions SET end_reason = 'compression', ended_at = ? WHERE id = ?", f.now, parent)
	f.addAtOnce(child, rows...)
}

// export writes what "hermes sessions export" would: the live rows, and the
// newest session first.
func (f *fixture) export() string {
	f.t.Helper()
	var lines []byte
	for _, s := range f.query("SELECT * FROM sessions ORDER BY started_at DESC") {
		messages := f.query("SELECT * FROM messages WHERE session_id = ? AND active = 1 ORDER BY id", s["id"])
		for _, m := range messages {
			if calls, ok := m["tool_calls"].(string); ok {
				m["tool_calls"] = json.RawMessage(calls)
			}
			if content, _ := m["content"].(string); strings.HasPrefix(content, "\x00json:") {
				m["content"] = json.RawMessage(strings.TrimPrefix(content, "\x00json:"))
			}
		}
		line, err := json.Marshal(s.with("messages", messages))
		expect.NoError(f.t, err)
		lines = append(append(lines, line...), '\n')
	}
	return writeFile(f.t, "export.jsonl", lines)
}

func (f *fixture) query(query string, args ...any) []row {
	f.t.Helper()
	rows, err := f.db.QueryContext(f.t.Context(), query, args...)
	expect.NoError(f.t, err)
	defer rows.Close()
	columns, err := rows.Columns()
	expect.NoError(f.t, err)
	var found []row
	for rows.Next() {
		targets := make([]any, len(columns))
		for i := range targets {
			targets[i] = new(any)
		}
		expect.NoError(f.t, rows.Scan(targets...))
		r := row{}
		for i, column := range columns {
			r[column] = *targets[i].(*any)
		}
		found = append(found, r)
	}
	expect.NoError(f.t, rows.Err())
	return found
}

// closedFile closes the writer and returns the whole database.
func (f *fixture) closedFile() []byte {
	f.t.Helper()
	expect.NoError(f.t, f.db.Close())
	data, err := os.ReadFile(f.path)
	expect.NoError(f.t, err)
	return data
}

// sessionOf reads one conversation of the given rows.
func sessionOf(t *testing.T, rows ...row) *session.Session {
	t.Helper()
	f := newFixture(t)
	f.start("s", nil)
	f.add("s", rows...)
	return readOne(t, f.path)
}

// tryRead returns sessions by id, without their Source.
func tryRead(t *testing.T, path string) (map[string]*session.Session, formats.Report, error) {
	t.Helper()
	sessions := map[string]*session.Session{}
	report, err := formats.ReadFile(t.Context(), path, func(s *session.Session) error {
		if sessions[s.ID] != nil {
			t.Errorf("session %s came twice", s.ID)
		}
		s.Source, sessions[s.ID] = "", s
		return nil
	})
	return sessions, report, err
}

// read wants exactly the sessions with these ids.
func read(t *testing.T, path string, ids ...string) map[string]*session.Session {
	t.Helper()
	sessions, report, err := tryRead(t, path)
	expect.NoError(t, err)
	expect.Equal(t, report.Format, "hermes")
	expect.Equal(t, slices.Sorted(maps.Keys(sessions)), slices.Sorted(slices.Values(ids)))
	return sessions
}

func readOne(t *testing.T, path string) *session.Session {
	t.Helper()
	return read(t, path, "s")["s"]
}

// wantStory compares the events after the system prompt, each told in a few words.
func wantStory(t *testing.T, s *session.Session, want ...string) {
	t.Helper()
	var got []string
	for _, e := range s.Events[1:] {
		line := string(e.Kind)
		switch {
		case e.Kind == session.ToolCall:
			line = "call " + e.Tool
		case e.Kind == session.ToolResult:
			line = string(e.Outcome)
		case e.Purpose != "":
			line = string(e.Purpose)
		}
		if e.Text != "" && e.Purpose != session.Summary {
			line += ": " + e.Text
		}
		if e.Inherited {
			line = "(" + line + ")"
		}
		got = append(got, line)
	}
	expect.Equal(t, got, want)
}

func writeFile(t *testing.T, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	expect.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	expect.NoError(t, os.WriteFile(path, data, 0o600))
	return path
}
