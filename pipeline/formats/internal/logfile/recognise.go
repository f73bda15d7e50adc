package logfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
)

// A log can begin with bookkeeping of types that no reader knows yet.
const maxRecordsToRecognise = 500

// mayHoldJSON saves reading a large file of another kind to its first line break.
func mayHoldJSON(head []byte) bool {
	for line := range bytes.Lines(head) {
		if beginsJSON(line) {
			return true
		}
	}
	return len(trimBlank(head)) == 0
}

// recognise returns no format and no error for a log with no content. It gives
// up once the records that it has to keep have more than maxBytes.
func (l *Log) recognise(formats []Format, maxBytes int) (*Format, error) {
	var guess *Format // from a broken record, so a whole one overrules it
	for kept := 0; len(l.ahead) < maxRecordsToRecognise && kept <= maxBytes; {
		if err := l.Context().Err(); err != nil {
			return nil, err
		}
		rec, err := l.next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		shape, broken := shapeOf(rec.data)
		if broken != nil && rec.repair() {
			shape, broken = shapeOf(rec.data)
		}
		if isTooDeep(broken) {
			return nil, fmt.Errorf("line %d: %w", rec.line, errTooDeep)
		}
		match := slices.IndexFunc(formats, func(f Format) bool { return f.Recognise != nil && f.Recognise(shape) })
		if match >= 0 && broken == nil {
			l.ahead = append(l.ahead, rec)
			return &formats[match], nil
		}
		if match >= 0 && guess == nil {
			guess = &formats[match]
		}
		rec.data = bytes.Clone(rec.data)
		l.ahead, kept = append(l.ahead, rec), kept+len(rec.data)
	}
	isBlank := len(l.ahead) == 0 || (len(l.ahead) == 1 && l.ahead[0].unfinished && isOpen(l.ahead[0].data))
	if guess == nil && !isBlank {
		return nil, ErrUnknownFormat
	}
	return guess, nil
}
