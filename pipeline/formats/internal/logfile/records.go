package logfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
)

// A record is a line, or one value of an indented file.
type record struct {
	data []byte // valid until the next record is read
	line int
	// unfinished marks a last line with no line break, which the agent may
	// still be writing.
	unfinished bool
	// inDocument marks a record that is a whole file or a large part of one.
	// Damage there can't be skipped as a line can.
	inDocument bool
}

// repair is for a record that has failed to decode, so a good line is never
// searched. It reports whether anything changed.
func (r *record) repair() (changed bool) {
	r.data, changed = withoutNaN(r.data)
	return changed
}

// A splitter returns the next record, or io.EOF.
type splitter func() (record, error)

func split(t *text) splitter {
	head, _ := t.Peek(bufferBytes) // an error comes again with the next read
	if isIndented(afterBanner(bytes.TrimPrefix(head, utf8BOM))) {
		return splitDocuments(t)
	}
	return (&lineSplitter{text: t}).next
}

// afterBanner drops what a program printed before an indented value, and a
// shell saved with it.
func afterBanner(head []byte) []byte {
	const maxLines = 5
	rest := head
	for range maxLines {
		line, after, _ := bytes.Cut(rest, []byte("\n"))
		if len(bytes.TrimSpace(line)) == 1 && beginsJSON(line) {
			return rest
		} else if beginsJSON(line) {
			break
		}
		rest = after
	}
	return head
}

// isIndented reports whether the first JSON value runs over several lines. A
// first line that was merely cut short stops making sense within two more.
func isIndented(head []byte) bool {
	var opening []byte
	lines := 0
	for line := range bytes.Lines(head) {
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		if lines == 0 && (!isOpen(line) || !bytes.HasSuffix(line, []byte("\n"))) {
			return false
		}
		opening = append(opening, line...)
		if lines++; lines == 3 {
			break
		}
	}
	opening, _ = withoutNaN(withoutNUL(opening))
	if _, _, err := cutValue(opening); !errors.Is(err, io.ErrUnexpectedEOF) {
		return lines > 1 && err == nil
	}
	return lines == 3 || (lines == 2 && len(head) >= bufferBytes-len(utf8BOM))
}

// isOpen reports whether line begins a JSON value and doesn't end it.
func isOpen(line []byte) bool {
	_, _, err := cutValue(bytes.TrimSpace(withoutNUL(line)))
	return errors.Is(err, io.ErrUnexpectedEOF) && beginsJSON(line)
}

func beginsJSON(line []byte) bool {
	line = trimBlank(line)
	return len(line) > 0 && (line[0] == '{' || line[0] == '[')
}

// trimBlank drops what can stand in front of a value. Each of several files
// that were joined can bring its own byte-order mark.
func trimBlank(data []byte) []byte {
	for {
		var marked bool
		if data, marked = bytes.CutPrefix(bytes.TrimLeft(data, " \t\r\n\x00"), utf8BOM); !marked {
			return data
		}
	}
}

type lineSplitter struct {
	text *text
	line int
	long []byte // holds a line that is longer than the read buffer
}

func (s *lineSplitter) next() (record, error) {
	for {
		s.skipLineBreaks()
		s.line++
		data, err := s.readLine()
		atEnd := errors.Is(err, io.EOF)
		if err != nil && !atEnd {
			return record{}, fmt.Errorf("line %d: %w", s.line, err)
		}
		data = bytes.TrimSpace(trimBlank(withoutNUL(data)))
		if len(data) > 0 {
			return record{data: data, line: s.line, unfinished: atEnd}, nil
		}
		if atEnd {
			return record{}, io.EOF
		}
	}
}

// skipLineBreaks passes over empty lines in bulk, so that a file made of
// nothing else reaches its limit quickly.
func (s *lineSplitter) skipLineBreaks() {
	buffered, _ := s.text.Peek(s.text.Buffered())
	blank := buffered[:len(buffered)-len(bytes.TrimLeft(buffered, "\r\n \t"))]
	s.line += bytes.Count(blank, []byte("\n"))
	_, _ = s.text.Discard(len(blank)) // buffered bytes can't fail
}

func (s *lineSplitter) readLine() ([]byte, error) {
	part, err := s.text.ReadSlice('\n')
	if !errors.Is(err, bufio.ErrBufferFull) {
		return part, err
	}
	limit := s.text.limits.recordBytes
	s.long = append(s.long[:0], part...)
	for errors.Is(err, bufio.ErrBufferFull) {
		part, err = s.text.ReadSlice('\n')
		if len(s.long)+len(part) > limit {
			return nil, s.text.limits.errTooLong()
		}
		if len(s.long)+len(part) > cap(s.long) { // append grows too slowly at this size
			s.long = append(make([]byte, 0, min(4*cap(s.long), limit)), s.long...)
		}
		s.long = append(s.long, part...)
	}
	return s.long, err
}

// splitDocuments returns each value of an indented file, as jq writes them.
func splitDocuments(t *text) splitter {
	rest, err := io.ReadAll(io.LimitReader(t, int64(t.limits.recordBytes)+1))
	if len(rest) > t.limits.recordBytes {
		err = fmt.Errorf("the indented JSON is %w", t.limits.errTooLong())
	}
	rest, _ = withoutNaN(withoutNUL(rest))
	line := 1
	take := func(n int) []byte {
		taken := rest[:n]
		line, rest = line+bytes.Count(taken, []byte("\n")), rest[n:]
		return taken
	}
	return func() (record, error) {
		if err != nil {
			return record{}, err
		}
		if take(len(rest) - len(trimBlank(rest))); len(rest) == 0 {
			return record{}, io.EOF
		}
		rec := record{line: line, inDocument: true}
		if !beginsJSON(rest) { // stray text between values costs only its line
			stray, _, _ := bytes.Cut(rest, []byte("\n"))
			rec.data = take(len(stray))
		} else if value, _, err := cutValue(rest); err == nil {
			rec.data = take(len(value))
		} else { // passed on whole: decoding it names the place of the damage
			rec.data = take(len(rest))
		}
		return rec, nil
	}
}
