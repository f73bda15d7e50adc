// Package geminicli reads Gemini CLI's chats: the one document of versions
// before 0.39, the rows of later ones, and the chats that a person saved.
//
// What a rewind or a compression takes from the model's history still
// happened, so it stays in the session.
package geminicli

import (
	"cmp"
	"os"
	"path/filepath"

	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
)

const name = "gemini-cli"

// Format is the entry for the registry of formats.
var Format = logfile.Format{Name: name, Recognise: recognise, Read: read, Places: places}

func recognise(r logfile.Shape) bool {
	isAnswer := r.Field("type").Text() == "gemini" && r.Has("id", "content") // the header can be the corrupt line
	return r.Has("sessionId", "projectHash") || isAnswer || isSavedChat(r) || isSavedChat(r.Field("history"))
}

func isSavedChat(list logfile.Shape) bool {
	turn := list.First()
	return turn.Field("role").Text() == "user" && turn.Field("parts").IsList() &&
		!turn.Has("content") && !turn.Field("parts").First().Has("type")
}

// places goes by the names of chats. The folders beside them hold whatever the
// agent's tools put there.
func places(env logfile.Env) []logfile.Place {
	home := cmp.Or(env.Getenv("GEMINI_CLI_HOME"), env.Home)
	names := []string{"session-*.json", "session-*.jsonl"}
	found := []logfile.Place{{Path: filepath.Join(home, ".gemini", "tmp"), Names: append(names, subagentsFile)}}
	// Inside the sandbox of macOS it can't write there.
	if sandboxed := filepath.Join(home, ".cache", ".gemini", "tmp"); isDir(sandboxed) {
		found = append(found, logfile.Place{Path: sandboxed, Names: found[0].Names})
	}
	return found
}

const subagentsFile = "????????-????-????-????-????????????.jsonl"

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func read(log *logfile.Log) error {
	c := newConversation(log.Unknown)
	for r := range logfile.Rows[row](log) {
		if r.isHeader() && c.ID != "" && r.SessionID != c.ID { // files that were joined
			if err := log.Emit(c.finish(log.Path)); err != nil {
				return err
			}
			c = newConversation(log.Unknown)
		}
		c.add(r)
	}
	if err := log.Err(); err != nil {
		return err
	}
	return log.Emit(c.finish(log.Path))
}
