// Package formats reads agents' logs into sessions.
//
// A log is recognised by its content, never by its name. Text logs can be
// compressed with gzip or zstd, and encoded as UTF-8 or UTF-16.
package formats

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/vitals/vitals/pipeline/formats/anthropic"
	"github.com/vitals/vitals/pipeline/formats/atif"
	"github.com/vitals/vitals/pipeline/formats/claudecode"
	"github.com/vitals/vitals/pipeline/formats/codex"
	"github.com/vitals/vitals/pipeline/formats/copilotcli"
	"github.com/vitals/vitals/pipeline/formats/geminicli"
	"github.com/vitals/vitals/pipeline/formats/hermes"
	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
	"github.com/vitals/vitals/pipeline/formats/openai"
	"github.com/vitals/vitals/pipeline/formats/opencode"
	"github.com/vitals/vitals/pipeline/formats/otlp"
	"github.com/vitals/vitals/pipeline/formats/pi"
	"github.com/vitals/vitals/pipeline/formats/responses"
	"github.com/vitals/vitals/pipeline/formats/sharegpt"
	"github.com/vitals/vitals/pipeline/formats/sweagent"
	"github.com/vitals/vitals/pipeline/formats/unroll"
	"github.com/vitals/vitals/pipeline/formats/vitalstrace"
	"github.com/vitals/vitals/scoring/session"
)

// registry goes from the most particular format to the most general.
var registry = []logfile.Format{
	vitalstrace.Format,
	geminicli.Format,
	claudecode.Format,
	codex.Format,
	hermes.Format,
	unroll.Format,
	otlp.Format,
	pi.Format,
	pi.OpenClaw,
	opencode.Format,
	copilotcli.Format,
	atif.Format,
	sweagent.Format,
	anthropic.Format,
	responses.Format,
	sharegpt.Format,
	openai.Format,
}

// Version changes whenever a reader would give another session for the same
// log, so that callers know to read unchanged logs again.
const Version = "5"

// ErrUnknownFormat is wrapped by the error for content that no reader recognises.
var ErrUnknownFormat = logfile.ErrUnknownFormat

var sqliteMagic = []byte("SQLite format 3\x00")

// A Report says how the reading of one log went.
type Report struct {
	// Format is empty for a log with no content.
	Format string
	// BadLines counts the corrupt lines that were skipped, and FirstBadLines
	// has the numbers of up to ten of them.
	BadLines      int
	FirstBadLines []int
	// UnknownTypes counts, by type, the records that the reader doesn't know.
	// Past twenty types, the rest are "(other)". Like a session, it is not redacted.
	UnknownTypes map[string]int
}

// ReadFile calls emit with each session of the log at path, and stops at
// emit's first error. A log can hold any number of sessions, none included.
// Sessions that were emitted before an error are whole.
func ReadFile(ctx context.Context, path string, emit func(*session.Session) error) (Report, error) {
	file, err := os.Open(path)
	if err != nil {
		return Report{}, err
	}
	defer file.Close()
	emitWithSource := func(s *session.Session) error {
		s.Source = path
		return emit(s)
	}

	magic := make([]byte, len(sqliteMagic))
	if _, err := file.ReadAt(magic, 0); err == nil && bytes.Equal(magic, sqliteMagic) {
		// Closing any handle drops the process's locks on the file, so not later.
		_ = file.Close()
		return readDatabase(ctx, path, emitWithSource)
	}
	return readText(ctx, steady(file), path, emitWithSource)
}

// Read is ReadFile for a stream, which must hold a text log.
func Read(ctx context.Context, r io.Reader, emit func(*session.Session) error) (Report, error) {
	return readText(ctx, r, "", emit)
}

func readText(ctx context.Context, r io.Reader, path string, emit logfile.Emit) (Report, error) {
	report, err := logfile.Read(ctx, r, path, registry, emit)
	if errors.Is(err, ErrUnknownFormat) {
		err = WithKnown(ErrUnknownFormat)
	}
	return Report(report), err
}

func readDatabase(ctx context.Context, path string, emit logfile.Emit) (Report, error) {
	for _, format := range registry {
		if format.ReadDatabase == nil {
			continue
		}
		report := logfile.Report{Format: format.Name}
		if err := format.ReadDatabase(ctx, path, emit, report.Unknown); !errors.Is(err, ErrUnknownFormat) {
			return Report(report), err
		}
	}
	return Report{}, WithKnown(ErrUnknownFormat)
}

// WithKnown adds the names of the known formats to err.
func WithKnown(err error) error {
	names := make([]string, len(registry))
	for i, format := range registry {
		names[i] = format.Name
	}
	return fmt.Errorf("%w (vitals reads %s)", err, strings.Join(names, ", "))
}
