// Package script builds agents' logs for tests.
//
//	script.New("s1").Person("Fix it.").Fail("make", "no rule").Agent("I can't.").Write(t, dir)
package script

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/vitals/vitals/scoring/session"
)

// A Log is one session. Its fields can be changed until it is rendered.
type Log struct {
	ID, Model, Dir string
	// ParentID makes it a subagent's.
	ParentID string
	// Start is the first row's time, and each later row takes a second. With
	// the zero time, no row has one.
	Start time.Time

	steps []step
}

type step struct {
	kind    session.Kind
	text    string // of a call, its result
	tool    string
	input   map[string]any
	isError bool
}

// New returns a log with no rows.
func New(id string) *Log {
	return &Log{ID: id, Model: "heron-2", Dir: "/srv/shop", Start: time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)}
}

func (l *Log) add(s step) *Log {
	l.steps = append(l.steps, s)
	return l
}

// Person adds a typed message.
func (l *Log) Person(text string) *Log { return l.add(step{kind: session.Human, text: text}) }

// Agent adds an answer.
func (l *Log) Agent(text string) *Log { return l.add(step{kind: session.Assistant, text: text}) }

// Call adds a tool call and its result.
func (l *Log) Call(tool string, input map[string]any, output string, isError bool) *Log {
	return l.add(step{kind: session.ToolCall, tool: tool, input: input, text: output, isError: isError})
}

// Run adds a command that succeeds.
func (l *Log) Run(command, output string) *Log {
	return l.Call("Bash", map[string]any{"command": command}, output, false)
}

// Fail adds a command that fails.
func (l *Log) Fail(command, output string) *Log {
	return l.Call("Bash", map[string]any{"command": command}, "Exit code 1\n"+output, true)
}

// Edit adds a change to a file.
func (l *Log) Edit(file, before, after string) *Log {
	input := map[string]any{"file_path": file, "old_string": before, "new_string": after}
	return l.Call("Edit", input, "The file "+file+" has been updated.", false)
}

// Write saves the log as Claude Code would, as dir/ID.jsonl, and returns that path.
func (l *Log) Write(t testing.TB, dir string) string {
	t.Helper()
	return WriteFile(t, filepath.Join(dir, l.ID+".jsonl"), l.ClaudeCode())
}

// WriteFile creates a file with the folders above it, and returns its path.
func WriteFile(t testing.TB, path, content string) string {
	t.Helper()
	err := os.MkdirAll(filepath.Dir(path), 0o700)
	if err == nil {
		err = os.WriteFile(path, []byte(content), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	return path
}
