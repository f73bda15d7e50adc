package hosts

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"github.com/vitals/vitals/scoring/redact"
)

const (
	// A full log becomes activity.log.1, so the two stay near twice this size.
	maxActivitySize = 256 << 10
	maxMessageSize  = 1000
)

// An Activity is something that went wrong where nobody was watching. In the
// log it is one line: "2026-01-02T15:04:05Z source: message".
type Activity struct {
	At      time.Time `json:"at"`
	Source  string    `json:"source"`
	Message string    `json:"message"`
}

// ActivityFile is the path of the activity log.
func (e Env) ActivityFile() string { return filepath.Join(e.Root, "activity.log") }

// Log appends a problem to the activity log, redacted. If that fails too, there
// is nobody left to tell.
func (e Env) Log(source string, problem error) {
	if os.MkdirAll(e.Root, 0o700) != nil {
		return
	}
	message := strings.Join(strings.FieldsFunc(e.Redact(problem.Error()), unicode.IsControl), " ")

	path := e.ActivityFile()
	if info, err := os.Stat(path); err == nil && info.Size() >= maxActivitySize && os.Rename(path, path+".1") != nil {
		return
	}
	if file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600); err == nil {
		defer file.Close()
		fmt.Fprintf(file, "%s %s: %.*s\n", time.Now().UTC().Format(time.RFC3339), source, maxMessageSize, message)
	}
}

// Activities returns what was logged since a time, the oldest first.
func (e Env) Activities(since time.Time) ([]Activity, error) {
	var activities []Activity
	for _, path := range []string{e.ActivityFile() + ".1", e.ActivityFile()} {
		data, err := ReadFile(path)
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(string(data)) {
			stamp, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
			source, message, _ := strings.Cut(rest, ": ")
			if at, err := time.Parse(time.RFC3339, stamp); err == nil && !at.Before(since) {
				activities = append(activities, Activity{at, source, message})
			}
		}
	}
	return activities, nil
}

// Redact takes the secrets out of a message, by the built-in rules alone if the
// settings can't be read.
func (e Env) Redact(message string) string {
	var options redact.Options
	if settings, err := e.Settings(); err == nil {
		options = settings.Redact
	}
	redactor, err := redact.New(options)
	if err != nil {
		return err.Error()
	}
	return redactor.Text(message)
}
