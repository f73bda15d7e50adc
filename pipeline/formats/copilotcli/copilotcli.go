// Package copilotcli reads the event logs of GitHub Copilot CLI.
package copilotcli

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
	"github.com/vitals/vitals/scoring/session"
)

const name = "copilot-cli"

// Format is the entry for the registry of formats.
var Format = logfile.Format{Name: name, Recognise: recognise, Read: read, Places: places}

func recognise(r logfile.Shape) bool {
	switch r.Field("type").Text() {
	case "session.start":
		return r.Field("data").Has("sessionId")
	case "user.message", "assistant.message": // the first row can be the corrupt line
		return r.Has("data", "parentId")
	}
	return false
}

func places(env logfile.Env) []logfile.Place {
	home := cmp.Or(env.Getenv("COPILOT_HOME"), filepath.Join(env.Home, ".copilot"))
	// Before a session had a folder, its file was named by its id.
	names := []string{"events.jsonl", "????????-????-????-????-????????????.jsonl"}
	return []logfile.Place{{Path: filepath.Join(home, "session-state"), Names: names}}
}

// A file holds the main thread and those of its subagents.
type file struct {
	main      *thread
	subagents []*thread
	// byAgent has each subagent under its id and under the call that started it.
	byAgent map[string]*thread
	seen    map[string]bool // by row id, so that a row written twice is read once
	// reported is the usage of all threads, as the shutdowns give it.
	reported session.Tokens
}

func newFile() *file {
	return &file{main: newThread(), byAgent: map[string]*thread{}, seen: map[string]bool{}}
}

func read(log *logfile.Log) error {
	f := newFile()
	for r := range logfile.Rows[row](log) {
		if r.Type == "session.start" && f.main.ID != "" && r.Data.SessionID != f.main.ID { // files that were joined
			if err := f.emit(log); err != nil {
				return err
			}
			f = newFile()
		}
		if !f.add(r) && !isBookkeeping(r.Type) {
			log.Unknown(r.Type)
		}
	}
	if err := log.Err(); err != nil {
		return err
	}
	return f.emit(log)
}

// add reports whether it knows the row's type.
func (f *file) add(r *row) bool {
	if r.ID != "" && f.seen[r.ID] {
		return true
	}
	f.seen[r.ID] = true
	switch d := &r.Data; r.Type {
	case "session.start":
		f.main.ID, f.main.Started = d.SessionID, r.Timestamp.At
		fallthrough
	case "session.resume":
		f.main.Dir, f.main.selected = cmp.Or(f.main.Dir, d.Context.Dir), cmp.Or(d.SelectedModel, f.main.selected)
	case "session.title_changed":
		f.main.Title = d.Title
	case "session.shutdown":
		f.addReport(d.Models)
	case "subagent.started":
		t := f.subagent(r.AgentID, d.ToolCallID)
		t.Title, t.selected = d.AgentDisplayName, cmp.Or(d.Model, t.selected)
	default:
		return f.subagent(r.AgentID, d.ParentToolCallID).add(r)
	}
	return true
}

// subagent returns the main thread for a row that names none. Older versions
// know a subagent only by the call that started it.
func (f *file) subagent(id, callID string) *thread {
	if id == "" && callID == "" {
		return f.main
	}
	t := cmp.Or(f.byAgent[id], f.byAgent[callID])
	if t == nil {
		t = newThread()
		t.ID, t.task, f.subagents = cmp.Or(id, callID), f.main.argOf(callID, "prompt"), append(f.subagents, t)
	}
	f.byAgent[id], f.byAgent[callID] = t, t
	delete(f.byAgent, "")
	return t
}

func (f *file) emit(log *logfile.Log) error {
	f.settleTokens()
	main := f.main.finish()
	if err := log.Emit(main); err != nil {
		return err
	}
	for _, t := range f.subagents {
		t.ParentID, t.Dir = f.main.ID, f.main.Dir
		if err := log.Emit(t.finish()); err != nil {
			return err
		}
	}
	return nil
}

// isBookkeeping tells the rows that say nothing of what was asked and done.
func isBookkeeping(rowType string) bool {
	return rowType == "" || slices.Contains(bookkeeping, rowType) || chat.HasAnyPrefix(rowType, bookkeepingFamilies...)
}

var (
	bookkeepingFamilies = []string{
		"hook.", "permission.", "subagent.", "external_tool.", "tool_search.", "assistant.turn_", "assistant.fusion_", "assistant.reasoning",
		"session.fusion_", "session.schedule_", "session.canvas.", "session.mode_", "session.context_", "session.permission",
	}
	bookkeeping = strings.Fields(`session.info session.warning session.plan_changed session.workspace_file_changed session.handoff
		session.truncation session.usage_checkpoint session.compaction_start session.task_complete session.completion_receipt
		session.binary_asset session.auto_mode_resolved session.model_deselected session.remote_steerable_changed
		session.autopilot_objective_changed session.session_limits_changed tool.user_requested`)
)
