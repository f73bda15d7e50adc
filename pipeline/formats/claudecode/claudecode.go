// Package claudecode reads Claude Code's transcripts.
package claudecode

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
)

const name = "claude-code"

// Format is the entry for the registry of formats.
var Format = logfile.Format{Name: name, Recognise: recognise, Read: read, Places: places}

func recognise(r logfile.Shape) bool {
	// A home-made log can have these keys too, beside a message's role.
	hasSession := r.Field("sessionId").Text() != "" && !chat.IsRole(r.Field("role").Text())
	switch r.Field("type").Text() {
	case "summary": // a file can hold nothing but these
		return r.Has("leafUuid")
	case "file-history-snapshot":
		return true
	case "user", "assistant":
		return hasSession && r.Has("message")
	case "queue-operation", "last-prompt", "custom-title", "ai-title", "permission-mode":
		return hasSession
	}
	return hasSession && r.Has("parentUuid")
}

func places(env logfile.Env) []logfile.Place {
	homes := []string{filepath.Join(env.Home, ".claude"), filepath.Join(env.Home, ".config", "claude")}
	if home := env.Getenv("CLAUDE_CONFIG_DIR"); home != "" {
		homes = []string{home}
	}
	var found []logfile.Place
	for _, home := range homes {
		found = append(found, logfile.Place{Path: filepath.Join(home, "projects"), Names: []string{"*.jsonl", "*.jsonl.gz"}})
	}
	return found
}

// A file holds the main thread, one subagent's, or in version 1.0 both.
type file struct {
	main      *thread
	subagents []*thread
	byAgent   map[string]*thread
	// byRow has the thread of each row that was read, so a row that was
	// written twice is read once.
	byRow map[string]*thread

	name       string // of the file, which is the session's id unless it was renamed
	sessionIDs map[string]bool
	ownTitle   bool // a person chose it
}

func read(log *logfile.Log) error {
	f := &file{
		main: newThread(), name: log.Name,
		byAgent: map[string]*thread{}, byRow: map[string]*thread{}, sessionIDs: map[string]bool{},
	}
	for r := range logfile.Rows[row](log) {
		if r.isMessage() && r.Message.Content == nil {
			log.Skip()
			continue
		}
		if !r.isKnown() {
			log.Unknown(r.Type)
		}
		f.add(r)
	}
	if err := log.Err(); err != nil {
		return err
	}

	f.main.ID = cmp.Or(f.main.ID, f.name)
	if err := log.Emit(f.main.finish()); err != nil {
		return err
	}
	for _, subagent := range f.subagents {
		subagent.ParentID = cmp.Or(subagent.ParentID, f.main.ID)
		if err := log.Emit(subagent.finish()); err != nil {
			return err
		}
	}
	return nil
}

func (f *file) add(r *row) {
	switch {
	case r.Type == "custom-title":
		f.main.Title, f.ownTitle = r.CustomTitle, true
	case r.Type == "ai-title" && !f.ownTitle:
		f.main.Title = r.AITitle
	}
	if r.UUID != "" && f.byRow[r.UUID] != nil {
		return
	}
	t := f.threadOf(r)
	if r.UUID != "" {
		f.byRow[r.UUID] = t
	}
	if t != f.main {
		t.ParentID = cmp.Or(t.ParentID, r.SessionID)
	} else if r.isMessage() {
		f.enterSession(r.SessionID)
	}
	t.add(r)
}

// enterSession follows the ids of the main thread. A resumed session's file can
// begin with rows of the session it continues. They stay part of it, since the
// earlier file may be gone, and the file takes the last id.
func (f *file) enterSession(id string) {
	if id == "" || f.sessionIDs[id] || f.sessionIDs[f.name] {
		return
	}
	f.main.ID, f.sessionIDs[id] = id, true
}

func (f *file) threadOf(r *row) *thread {
	if !r.IsSidechain {
		return f.main
	}
	// Version 1.0 has no agent id: a subagent is a chain of rows.
	if parent := f.byRow[r.ParentUUID]; r.AgentID == "" && parent != nil && parent != f.main {
		return parent
	}
	id := "agent-" + strings.TrimPrefix(cmp.Or(r.AgentID, r.UUID), "agent-")
	if f.byAgent[id] == nil {
		t := newThread()
		t.ID = id
		f.byAgent[id], f.subagents = t, append(f.subagents, t)
	}
	return f.byAgent[id]
}
