// Package opencode reads OpenCode's sessions: its database, the files of
// versions before 1.2, and its exports.
//
// All three hold the same records, so a session is the same from each. Version 2
// has other records than version 1.
package opencode

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
)

const name = "opencode"

// Format is the entry for the registry of formats.
var Format = logfile.Format{Name: name, Recognise: recognise, Read: read, ReadDatabase: readDatabase, Places: places}

// recognise also claims the files of single messages and parts. They are read
// with their session's file, and are no chat of their own.
func recognise(r logfile.Shape) bool {
	switch prefix, _, _ := strings.Cut(r.Field("id").Text(), "_"); prefix {
	case "ses":
		return r.Has("version", "time", "title")
	case "msg", "prt":
		return strings.HasPrefix(r.Field("sessionID").Text(), "ses_")
	}
	return strings.HasPrefix(r.Field("info").Field("id").Text(), "ses_") && r.Has("messages")
}

// places are the same on every system.
func places(env logfile.Env) []logfile.Place {
	data := filepath.Join(cmp.Or(env.Getenv("XDG_DATA_HOME"), filepath.Join(env.Home, ".local", "share")), "opencode")
	found := []logfile.Place{{Path: filepath.Join(data, "opencode.db")}}
	if chosen := env.Getenv("OPENCODE_DB"); filepath.IsAbs(chosen) {
		found[0].Path = chosen
	} else if chosen != "" && chosen != ":memory:" {
		found[0].Path = filepath.Join(data, chosen)
	}
	entries, _ := os.ReadDir(data) // each release channel has a database of its own
	for _, entry := range entries {
		if ok, _ := filepath.Match("opencode-*.db", entry.Name()); ok {
			found = append(found, logfile.Place{Path: filepath.Join(data, entry.Name())})
		}
	}
	return append(found, logfile.Place{Path: filepath.Join(data, "storage", "session"), Names: []string{"ses_*.json"}})
}

// A document is an export, or the file of a session without its messages.
type document struct {
	header
	Info     header   `json:"info"`
	Messages messages `json:"messages"`
}

func read(log *logfile.Log) error {
	for doc := range logfile.Rows[document](log) {
		r := record{header: doc.Info, messages: doc.Messages}
		if r.ID == "" && strings.HasPrefix(doc.ID, "ses_") {
			r.header = doc.header
			if err := r.loadFiles(log.Path); err != nil {
				return err
			}
		}
		if err := log.Emit(r.assemble(log.Unknown)); err != nil {
			return err
		}
	}
	return log.Err()
}
