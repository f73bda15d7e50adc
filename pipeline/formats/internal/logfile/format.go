// Package logfile turns a file or a stream into JSON records, and says what a
// reader of one format must provide.
package logfile

import (
	"context"
	"errors"

	"github.com/vitals/vitals/scoring/session"
)

// ErrUnknownFormat says that no reader recognised the content.
var ErrUnknownFormat = errors.New("not in a known format")

// A Format reads the logs of one agent.
type Format struct {
	Name string

	// Recognise reports whether a record near the start of a text log can
	// only be of this format.
	Recognise func(Shape) bool
	// Read takes the log's records and emits its sessions.
	Read func(*Log) error

	// RecogniseText and ReadText stand in for those two where a log is not
	// JSON. One is given the start of the text, and the other all of it.
	RecogniseText func(head []byte) bool
	ReadText      func(l *Log, text []byte) error

	// ReadDatabase emits the sessions of a SQLite file. It returns
	// ErrUnknownFormat where the tables are another program's. It is nil for
	// an agent that keeps no database. unknown stands in for Log.Unknown.
	ReadDatabase func(ctx context.Context, path string, emit Emit, unknown func(typeName string)) error

	// Places lists where the agent writes. It is nil where there is no usual place.
	Places func(Env) []Place
}

// Emit takes one finished session. Its error stops the reading.
type Emit func(*session.Session) error

// Env is what a format may consult to find its agent's home.
type Env struct {
	Home   string // the user's home folder
	Getenv func(string) string
}

// A Place is a file or a folder that may hold logs.
type Place struct {
	Path string
	// Names holds the patterns that a file's name must match in a folder.
	// An agent's home also holds its keys, so nothing else is opened.
	Names []string
}
