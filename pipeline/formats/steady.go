package formats

import (
	"bytes"
	"errors"
	"io"
	"os"
)

var errChanged = errors.New("it was cut short or overwritten while it was read; scan again")

// A steadyFile fails once what it last read is no longer there. A log may grow,
// but the head of one and the tail of another would make a session that never was.
type steadyFile struct {
	file *os.File
	end  int64
	// tail has the last bytes before end, and again is room to read them again.
	tail, again []byte
}

func steady(file *os.File) io.Reader {
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return file
	}
	const compared = 2 << 10
	return &steadyFile{file: file, tail: make([]byte, 0, compared), again: make([]byte, compared)}
}

func (f *steadyFile) Read(p []byte) (int, error) {
	n, err := f.file.Read(p)
	again := f.again[:len(f.tail)] // after the read, so that no change slips in between
	if _, err := f.file.ReadAt(again, f.end-int64(len(again))); err != nil && !errors.Is(err, io.EOF) {
		return 0, err
	} else if err != nil || !bytes.Equal(again, f.tail) {
		return 0, errChanged
	}
	if n > 0 {
		f.end, f.tail = f.end+int64(n), append(f.tail[:0], p[max(n-cap(f.tail), 0):n]...)
	}
	return n, err
}
