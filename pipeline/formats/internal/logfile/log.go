package logfile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/scoring/session"
)

const (
	// A log can begin with bookkeeping of types that no reader knows yet.
	maxRecordsToRecognise = 500
	maxNamedBadLines      = 10
)

// A Report says how the reading of one log went.
type Report struct {
	Format string // empty for a log with no content
	// BadLines counts the skipped lines; FirstBadLines numbers up to ten.
	BadLines      int
	FirstBadLines []int
}

// A Log is an open text log.
type Log struct {
	// Name is the file's name without folder and extensions, which some agents
	// set to the session's id. It is empty for a stream.
	Name string

	cancelled func() error
	next      splitter
	ahead     []record // read to recognise the format
	current   record
	err       error

	report Report
	emit   Emit
	// held is emitted late, so that corrupt lines at the end count on it.
	held    *session.Session
	charged int // bad lines that are counted on a session
}

// Read recognises the text log in r and emits its sessions.
func Read(ctx context.Context, r io.Reader, name string, formats []Format, emit Emit) (Report, error) {
	t, err := openText(r)
	if err != nil {
		return Report{}, err
	}
	defer t.close()
	if head, _ := t.Peek(bufferBytes); !mayHoldJSON(head) {
		return Report{}, ErrUnknownFormat
	}

	log := &Log{Name: name, cancelled: ctx.Err, next: split(t), emit: emit}
	format, err := log.recognise(formats)
	if format == nil {
		return Report{}, err
	}
	log.report.Format = format.Name
	if err = format.Read(log); err == nil {
		err = log.err
	}
	if log.held != nil {
		log.chargeBadLines(log.held)
		err = errors.Join(err, emit(log.held))
	}
	return log.report, err
}

// mayHoldJSON saves reading a large file of another kind to its first line break.
func mayHoldJSON(head []byte) bool {
	for line := range bytes.Lines(head) {
		if beginsJSON(line) {
			return true
		}
	}
	return len(bytes.Trim(head, " \t\r\n\x00\ufeff")) == 0
}

// recognise returns no format and no error for a log with no content.
func (l *Log) recognise(formats []Format) (*Format, error) {
	for range maxRecordsToRecognise {
		rec, err := l.next()
		if errors.Is(err, io.EOF) {
			if len(l.ahead) == 0 || (len(l.ahead) == 1 && l.ahead[0].unfinished && isOpen(l.ahead[0].data)) {
				return nil, nil
			}
			break
		}
		if err != nil {
			return nil, err
		}
		shape := shapeOf(rec.data)
		for i, format := range formats {
			if format.Recognise(shape) {
				l.ahead = append(l.ahead, rec)
				return &formats[i], nil
			}
		}
		if err := Unmarshal(rec.data, &struct{}{}); isTooDeep(err) {
			return nil, fmt.Errorf("line %d: %w", rec.line, errTooDeep)
		}
		rec.data = bytes.Clone(rec.data)
		l.ahead = append(l.ahead, rec)
	}
	return nil, ErrUnknownFormat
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
			} else if err := Unmarshal(l.current.data, &row); err != nil {
				l.reject(err)
			} else if !yield(&row) {
				return
			}
		}
	}
}

func (l *Log) advance() bool {
	if l.err == nil {
		l.err = l.cancelled()
	}
	if l.err != nil {
		return false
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
func (l *Log) Skip() {
	l.report.BadLines++
	if len(l.report.FirstBadLines) < maxNamedBadLines {
		l.report.FirstBadLines = append(l.report.FirstBadLines, l.current.line)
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
