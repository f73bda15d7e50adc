package logfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
)

// This file is for logs that are programs, with JSON values among their lines.

// readWhole hands a reader all of the text, which counts as one record.
func (l *Log) readWhole(t *text, read func(*Log, []byte) error) error {
	errTooLong := fmt.Errorf("the file is %w", t.limits.errTooLong())
	if info, err := os.Stat(l.Path); err == nil && info.Size() > int64(t.limits.recordBytes) {
		return errTooLong
	}
	whole, err := io.ReadAll(io.LimitReader(t, int64(t.limits.recordBytes)+1))
	if err != nil {
		return err
	} else if len(whole) > t.limits.recordBytes {
		return errTooLong
	}
	return read(l, bytes.TrimPrefix(whole, utf8BOM))
}

// CutValue splits data after the JSON value that it begins with. Its error
// quotes nothing of data.
func CutValue(data []byte) (value, rest []byte, err error) {
	switch value, rest, err = cutValue(data); {
	case err == nil:
		return bytes.TrimSpace(value), rest, nil
	case isTooDeep(err):
		return nil, nil, errTooDeep
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		return nil, nil, errors.New("cut short; copy the file again")
	}
	return nil, nil, errors.New("not valid JSON; repair it")
}

// afterComments returns text from its first line that is neither blank nor a # comment.
func afterComments(text []byte) []byte {
	for text = trimBlank(text); bytes.HasPrefix(text, []byte("#")); text = trimBlank(text) {
		_, text, _ = bytes.Cut(text, []byte("\n"))
	}
	return text
}

// isPython goes by the first statement. An agent's own source has lines that
// would pass for chat messages.
func isPython(head []byte) bool {
	first, _, _ := bytes.Cut(afterComments(head), []byte("\n"))
	begins := func(opening string) bool { return bytes.HasPrefix(first, []byte(opening)) }
	return slices.ContainsFunc([]string{`"""`, `'''`, "import ", "def ", "class "}, begins) ||
		begins("from ") && bytes.Contains(first, []byte(" import "))
}
