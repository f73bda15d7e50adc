// Package claudecode reads Claude Code's transcripts.
package claudecode

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
)

const name = "claude-code"

// Format is the entry for the registry of formats.
var Format = logfile.Format{Name: name, Recognise: recognise, Read: read, Places: places}

func recognise(r logfile.Shape) bool {
	switch r.Field("type").Text() {
	case "summary": // a file can hold nothing but these
		return r.Has("leafUuid")
	case "file-history-snapshot":
		return true
	case "user", "assistant":
		return r.Has("message", "sessionId")
	case "queue-operation", "last-prompt", "custom-title", "ai-title", "permission-mode":
		return r.Has("sessionId")
	}
	return r.Has("parentUuid", "sessionId")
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
	byRow      map[string]*thread
	sessionIDs []string
	title      string
	ownTitle   bool // a person chose it
}

func read(log *logfile.Log) error {
	f := &file{main: newThread(), byAgent: map[string]*thread{}, byRow: map[string]*thread{}}
	for r := range logfile.Rows[row](log) {
		if (r.Type == "user" || r.Type == "assistant") && r.Message.Content == nil {
			log.Skip()
			continue
		}
		f.add(r)
	}
	if err := log.Err(); err != nil {
		return err
	}

	f.main.ID, f.main.Title = f.sessionID(log.Name), f.title
	if err := log.Emit(f.main.finish()); err != nil {
		return err
	}
	for _, subagent := range f.subagents {
		subagent.ParentID = f.main.ID
		if err := log.Emit(subagent.finish()); err != nil {
			return err
		}
	}
	return nil
}

func (f *file) add(r *row) {
	switch {
	case r.Type == "custom-title":
		f.title, f.ownTitle = r.CustomTitle, true
	case r.Type == "ai-title" && !f.ownTitle:
		f.title = r.AITitle
	}
	if r.UUID != "" && f.byRow[r.UUID] != nil {
		return
	}
	t := f.threadOf(r)
	if r.UUID != "" {
		f.byRow[r.UUID] = t
	}
	before := len(t.Events)
	t.add(r)
	if len(t.Events) > before && r.SessionID != "" && !slices.Contains(f.sessionIDs, r.SessionID) {
		f.sessionIDs = append(f.sessionIDs, r.SessionID)
	}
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

// sessionID picks the file's own id. A resumed session's file can begin with
// rows that carry the id of the session it continues.
func (f *file) sessionID(fileName string) string {
	if len(f.sessionIDs) == 0 || slices.Contains(f.sessionIDs, fileName) {
		return fileName
	}
	return f.sessionIDs[len(f.sessionIDs)-1]
}
