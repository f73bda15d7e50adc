// Package codex reads Codex's rollouts: rows in an envelope, and the bare
// items of September 2025 and before.
package codex

import (
	"cmp"
	"path/filepath"
	"regexp"

	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
)

const name = "codex"

// Format is the entry for the registry of formats.
var Format = logfile.Format{Name: name, Recognise: recognise, Read: read, Places: places}

func recognise(r logfile.Shape) bool {
	switch r.Field("type").Text() {
	case "session_meta", "turn_context", "response_item", "event_msg":
		return r.Has("payload")
	case "":
		isHeader := r.Has("id", "timestamp", "instructions") && !r.Has("messages") && !r.Has("role")
		return isHeader || r.Field("record_type").Text() == "state"
	}
	return false
}

func places(env logfile.Env) []logfile.Place {
	home := cmp.Or(env.Getenv("CODEX_HOME"), filepath.Join(env.Home, ".codex"))
	names := []string{"*.jsonl", "*.jsonl.zst", "*.jsonl.gz"}
	return []logfile.Place{
		{Path: filepath.Join(home, "sessions"), Names: names},
		{Path: filepath.Join(home, "archived_sessions"), Names: names},
	}
}

var idInFileName = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)

func read(log *logfile.Log) error {
	r := newRollout(log.Unknown)
	for row := range logfile.Rows[row](log) {
		r.add(row)
	}
	if err := log.Err(); err != nil {
		return err
	}
	r.ID = cmp.Or(r.ID, idInFileName.FindString(log.Name)) // the header can be the corrupt line
	r.settlePrompts()
	return log.Emit(r.Finish())
}
