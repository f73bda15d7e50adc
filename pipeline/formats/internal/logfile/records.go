package logfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"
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

// A splitter returns the next record, or io.EOF.
type splitter func() (record, error)

func split(t *text) splitter {
	head, _ := t.Peek(bufferBytes) // an error comes again with the next read
	if isIndented(bytes.TrimPrefix(head, utf8BOM)) {
		return splitDocuments(t)
	}
	return (&lineSplitter{text: t}).next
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
	_, err := jsontext.NewDecoder(bytes.NewBuffer(withoutNUL(opening)), decodeOptions).ReadValue()
	return lines > 1 && (err == nil || errors.Is(err, io.ErrUnexpectedEOF))
}

// isOpen reports whether line begins a JSON value and doesn't end it.
func isOpen(line []byte) bool {
	_, err := jsontext.NewDecoder(bytes.NewBuffer(bytes.TrimSpace(line)), decodeOptions).ReadValue()
	return errors.Is(err, io.ErrUnexpectedEOF) && beginsJSON(line)
}

func beginsJSON(line []byte) bool {
	line = bytes.TrimLeft(line, " \t\r\x00\ufeff")
	return len(line) > 0 && (line[0] == '{' || line[0] == '[')
}

// withoutNUL drops raw NUL bytes, which JSON forbids. A crash leaves runs of
// them in a file, and tool output brings single ones.
func withoutNUL(data []byte) []byte {
	if bytes.IndexByte(data, 0) < 0 {
		return data
	}
	return bytes.ReplaceAll(data, []byte{0}, nil)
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
			return record{data: data}, fmt.Errorf("line %d: %w", s.line, err)
		}
		// Each of several files that were joined can bring its own mark.
		data = bytes.TrimSpace(bytes.TrimPrefix(withoutNUL(data), utf8BOM))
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
	s.long = append(s.long[:0], part...)
	for errors.Is(err, bufio.ErrBufferFull) {
		part, err = s.text.ReadSlice('\n')
		if len(s.long)+len(part) > maxRecordBytes {
			return s.long, errTooLong
		}
		if len(s.long)+len(part) > cap(s.long) { // append grows too slowly at this size
			s.long = append(make([]byte, 0, min(4*cap(s.long), maxRecordBytes)), s.long...)
		}
		s.long = append(s.long, part...)
	}
	return s.long, err
}

// splitDocuments returns each value of an indented file, as jq writes them.
func splitDocuments(t *text) splitter {
	rest, err := io.ReadAll(io.LimitReader(t, maxRecordBytes+1))
	if len(rest) > maxRecordBytes {
		err = fmt.Errorf("the indented JSON is %w", errTooLong)
	}
	rest = bytes.TrimPrefix(withoutNUL(rest), utf8BOM)
	line := 1
	return func() (record, error) {
		if err != nil {
			return record{data: rest}, err
		}
		decoder := jsontext.NewDecoder(bytes.NewBuffer(rest), decodeOptions)
		value, valueErr := decoder.ReadValue()
		if errors.Is(valueErr, io.EOF) {
			return record{}, io.EOF
		}
		end := int(decoder.InputOffset())
		if valueErr != nil { // passed on whole: decoding it names the place of the damage
			value, end = rest, len(rest)
		}
		start := line + bytes.Count(rest[:end-len(value)], []byte("\n"))
		line = start + bytes.Count(value, []byte("\n"))
		rest = rest[end:]
		return record{data: value, line: start, inDocument: true}, nil
	}
}
