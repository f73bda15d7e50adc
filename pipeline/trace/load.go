package trace

import (
	"bytes"
	"errors"
	"io"
	"io/fs"

	"github.com/vitals/vitals/pipeline/formats/vitalstrace"
	"github.com/vitals/vitals/pipeline/internal/tracefile"
	"github.com/vitals/vitals/scoring/redact"
)

// ErrNotTrace says that a file doesn't begin like a trace. Little of it has been read then.
var ErrNotTrace = errors.New("not a trace")

var errEmpty = errors.New("the file is empty")

// Load reads a trace, and refuses one that is damaged. It redacts and scores
// the sessions again, with the trace's own weights and verdicts.
func Load(r *redact.Redactor, file io.Reader) (*Trace, error) {
	text, err := readText(file)
	if err != nil {
		return nil, err
	}
	content, err := tracefile.DecodeIntact(text)
	if err != nil {
		return nil, err
	}
	return build(r, content)
}

func readText(file io.Reader) ([]byte, error) {
	unpacked, err := vitalstrace.Open(file)
	if err != nil {
		return nil, err
	}
	defer unpacked.Close()

	var text bytes.Buffer
	if _, err := text.ReadFrom(io.LimitReader(unpacked, tracefile.HeadBytes)); err != nil {
		return nil, err
	}
	size := sizeOf(file)
	switch {
	case len(bytes.TrimSpace(text.Bytes())) == 0 && text.Len() < tracefile.HeadBytes:
		return nil, errEmpty
	case !tracefile.Begins(text.Bytes()):
		return nil, ErrNotTrace
	case size > tracefile.MaxBytes:
		return nil, tracefile.ErrTooLarge
	}
	text.Grow(int(size) + bytes.MinRead)
	if _, err := text.ReadFrom(io.LimitReader(unpacked, tracefile.MaxBytes)); err != nil {
		return nil, err
	}
	if text.Len() > tracefile.MaxBytes {
		return nil, tracefile.ErrTooLarge
	}
	return text.Bytes(), nil
}

// sizeOf is 0 where the size isn't known ahead.
func sizeOf(file io.Reader) int64 {
	if file, ok := file.(fs.File); ok {
		if info, err := file.Stat(); err == nil {
			return info.Size()
		}
	}
	return 0
}
