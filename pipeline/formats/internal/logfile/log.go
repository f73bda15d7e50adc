package logfile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/scoring/session"
)

const maxNamedBadLines = 10

// A Report says how the reading of one log went.
type Report struct {
	Format string // empty for a log with no content
	// BadLines counts the skipped lines; FirstBadLines numbers up to ten.
	BadLines      int
	FirstBadLines []int
	UnknownTypes  map[string]int
}

// A Log is an open text log.
type Log struct {
	// Name is the file's name without folder and extensions, which some agents
	// set to the session's id. It is empty for a stream.
	Name string
	// Path is for the agents that spread a session over several files.
	Path string
	// Context returns that of the reading.
	Context func() context.Context

	next    splitter
	ahead   []record // read to recognise the format
	current record
	joined  []byte // what follows the current record on its line
	err     error

	report Report
	emit   Emit
	// held is emitted late, so that corrupt lines at the end count on it.
	held    *session.Session
	charged int // bad lines that are counted on a session
}

// Read recognises the text log in r and emits its sessions.
func Read(ctx context.Context, r io.Reader, path string, formats []Format, emit Emit) (Report, error) {
	return defaultLimits.read(ctx, r, path, formats, emit)
}

func (l limits) read(ctx context.Context, r io.Reader, path string, formats []Format, emit Emit) (Report, error) {
	t, err := openText(r, l)
	if err != nil {
		return Report{}, err
	}
	defer t.close()

	name, _, _ := strings.Cut(filepath.Base(path), ".")
	log := &Log{Name: name, Path: path, Context: func() context.Context { return ctx }, emit: emit}
	head, _ := t.Peek(bufferBytes) // an error comes again with the next read
	head = bytes.TrimPrefix(head, utf8BOM)
	for _, format := range formats {
		if format.RecogniseText != nil && format.RecogniseText(head) {
			return log.finish(format.Name, log.readWhole(t, format.ReadText))
		}
	}
	if !mayHoldJSON(head) || isPython(head) {
		return Report{}, ErrUnknownFormat
	}

	log.next = split(t)
	format, err := log.recognise(formats, l.recordBytes)
	if format == nil {
		return Report{}, err
	}
	return log.finish(format.Name, format.Read(log))
}

// finish takes the reader's error, and emits the session that was held back.
func (l *Log) finish(format string, err error) (Report, error) {
	l.report.Format = format
	if err == nil {
		err = l.err
	}
	if l.held != nil {
		l.chargeBadLines(l.held)
		err = errors.Join(err, l.emit(l.held))
	}
	return l.report, err
}

// Rows decodes each record into a fresh T. It skips and counts corrupt lines.
// After the loop, check Err before emitting what may be half a session.
func Rows[T any](l *Log) iter.Seq[*T] {
	return func(yield func(*T) bool) {
		var row, zero T
		for l.advance() {
			row = zero
			if !beginsJSON(l.current.data) {
				l.Skip()
				continue
			}
			err := decodeRow(l.current.data, &row)
			for err != nil && (l.splitJoined() || l.current.repair()) {
				row = zero
				err = Unmarshal(l.current.data, &row)
			}
			if err != nil {
				l.reject(err)
			} else if !yield(&row) {
				return
			}
		}
	}
}

// splitJoined narrows the current record to its first value if another follows.
// cat joins values so when their files have no last line break.
func (l *Log) splitJoined() bool {
	value, rest, err := cutValue(l.current.data)
	if err != nil || !beginsJSON(rest) {
		return false
	}
	l.current.data, l.joined = value, trimBlank(rest)
	return true
}

func (l *Log) advance() bool {
	if l.err == nil {
		l.err = l.Context().Err()
	}
	if l.err != nil {
		return false
	}
	if l.joined != nil {
		l.current.data, l.joined = l.joined, nil
		return true
	}
	if len(l.ahead) > 0 {
		l.current, l.ahead = l.ahead[0], l.ahead[1:]
		return true
	}
	var err error
	if l.current, err = l.next(); !errors.Is(err, io.EOF) {
		l.err = err
	}
	return err == nil
}

// reject deals with a record that isn't JSON.
func (l *Log) reject(err error) {
	rec := l.current
	cutOff := errors.Is(err, io.ErrUnexpectedEOF)
	switch {
	case isTooDeep(err):
		l.err = fmt.Errorf("line %d: %w", rec.line, errTooDeep)
	case rec.inDocument && cutOff:
		l.err = fmt.Errorf("the JSON that begins on line %d is cut off; try again once the file is complete", rec.line)
	case rec.inDocument:
		line := rec.line
		if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			line += bytes.Count(rec.data[:min(int(syntax.ByteOffset), len(rec.data))], []byte("\n"))
		}
		l.err = fmt.Errorf("line %d: not valid JSON; repair it, or export the log again", line)
	case rec.unfinished && cutOff: // the agent is still writing it
	default:
		l.Skip()
	}
}

// The decoder doesn't export this error.
func isTooDeep(err error) bool {
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	return ok && syntax.Err != nil && strings.Contains(syntax.Err.Error(), "max depth")
}

// Skip counts the current record as corrupt.
func (l *Log) Skip() { l.SkipLine(l.current.line) }

// SkipLine counts the line with this number as corrupt.
func (l *Log) SkipLine(number int) {
	l.report.BadLines++
	if len(l.report.FirstBadLines) < maxNamedBadLines {
		l.report.FirstBadLines = append(l.report.FirstBadLines, number)
	}
}

// Err returns what ended Rows before the end of the log.
func (l *Log) Err() error { return l.err }

// Emit hands on a finished session, with the corrupt lines met since the last
// one. It ignores nil.
func (l *Log) Emit(s *session.Session) error {
	if s == nil {
		return nil
	}
	l.chargeBadLines(s)
	previous := l.held
	l.held = s
	if previous == nil {
		return nil
	}
	if err := l.emit(previous); err != nil {
		l.held = nil
		return err
	}
	return nil
}

func (l *Log) chargeBadLines(s *session.Session) {
	s.BadLines += l.report.BadLines - l.charged
	l.charged = l.report.BadLines
}
