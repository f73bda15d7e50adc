// Package pi reads the sessions of pi, and those of OpenClaw, which is built on
// it and writes the same rows.
//
// Branches share a file, and all of them are read, in the order of the rows.
package pi

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
)

const name = "pi"

// Format is the entry for the registry of formats.
var Format = logfile.Format{Name: name, Recognise: recognise, Read: read, Places: places}

func recognise(r logfile.Shape) bool {
	switch r.Field("type").Text() {
	case "session":
		return r.Has("id", "cwd") && !r.Field("messages").First().Has("role")
	case "message": // the header can be the corrupt line
		return r.Has("parentId") && r.Field("message").Has("role") && !r.Has("role")
	}
	return false
}

func places(env logfile.Env) []logfile.Place {
	home := cmp.Or(expandHome(env, "PI_CODING_AGENT_DIR"), filepath.Join(env.Home, ".pi", "agent"))
	names := []string{"*.jsonl", "*.jsonl.gz"}
	found := []logfile.Place{{Path: filepath.Join(home, "sessions"), Names: names}}
	if sessions := expandHome(env, "PI_CODING_AGENT_SESSION_DIR"); sessions != "" {
		found = append(found, logfile.Place{Path: sessions, Names: names})
	}
	return found
}

// expandHome reads a variable as both agents do, with ~ for the home folder.
func expandHome(env logfile.Env, variable string) string {
	path := strings.TrimSpace(env.Getenv(variable))
	if path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/") {
		return filepath.Join(env.Home, path[1:])
	}
	return path
}

func read(log *logfile.Log) error {
	t := newTranscript(log.Unknown)
	if isInOpenClawsHome(log.Path) {
		t.Agent = openClaw
	}
	for r := range logfile.Rows[row](log) {
		if r.Type == "session" && t.ID != "" && r.ID != t.ID { // files that were joined
			if err := log.Emit(t.Finish()); err != nil {
				return err
			}
			t = newTranscript(log.Unknown)
		}
		t.add(r)
	}
	if err := log.Err(); err != nil {
		return err
	}
	t.ID = cmp.Or(t.ID, log.Name[strings.LastIndexByte(log.Name, '_')+1:]) // <time>_<id>
	return log.Emit(t.Finish())
}
