package logfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const bufferBytes = 256 << 10

var (
	gzipMagic = []byte{0x1f, 0x8b}
	zstdMagic = []byte{0x28, 0xb5, 0x2f, 0xfd}
	utf8BOM   = []byte{0xef, 0xbb, 0xbf}
	utf16LE   = []byte{0xff, 0xfe} // what PowerShell's > writes
	utf16BE   = []byte{0xfe, 0xff}

	buffers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, bufferBytes) }}
)

// text is a log's bytes as UTF-8, without their compression.
type text struct {
	*bufio.Reader
	releases []func()
}

func openText(r io.Reader) (*text, error) {
	t := &text{}
	t.push(r)
	if err := t.decompress(); err != nil {
		t.close()
		return nil, err
	}
	if t.begins(utf16LE) || t.begins(utf16BE) {
		t.push(transform.NewReader(t.Reader, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder()))
	}
	return t, nil
}

func (t *text) decompress() error {
	packed := &countingReader{Reader: t.Reader}
	switch {
	case t.begins(gzipMagic):
		unpacked, err := gzip.NewReader(packed)
		if err != nil {
			return fmt.Errorf("open gzip: %w", err)
		}
		t.push(&expansionGuard{packed: packed, unpacked: countingReader{Reader: unpacked}})
	case t.begins(zstdMagic):
		unpacked, err := zstd.NewReader(packed, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxRecordBytes))
		if err != nil {
			return fmt.Errorf("open zstd: %w", err)
		}
		t.releases = append(t.releases, unpacked.Close)
		t.push(&expansionGuard{packed: packed, unpacked: countingReader{Reader: unpacked}})
	}
	return nil
}

// push makes r the source of the text.
func (t *text) push(r io.Reader) {
	buffer := buffers.Get().(*bufio.Reader)
	buffer.Reset(&stickyReader{Reader: r})
	t.Reader = buffer
	t.releases = append(t.releases, func() {
		buffer.Reset(nil)
		buffers.Put(buffer)
	})
}

func (t *text) begins(prefix []byte) bool {
	head, _ := t.Peek(len(prefix)) // an error comes again with the next read
	return bytes.Equal(head, prefix)
}

func (t *text) close() {
	for _, release := range t.releases {
		release()
	}
}

// stickyReader repeats its first error, which bufio's Peek would swallow.
type stickyReader struct {
	io.Reader
	err error
}

func (r *stickyReader) Read(p []byte) (n int, err error) {
	if r.err == nil {
		n, r.err = r.Reader.Read(p)
	}
	return n, r.err
}

type countingReader struct {
	io.Reader
	count int64
}

func (r *countingReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	r.count += int64(n)
	return n, err
}

type expansionGuard struct {
	packed   *countingReader
	unpacked countingReader
}

func (g *expansionGuard) Read(p []byte) (int, error) {
	n, err := g.unpacked.Read(p)
	switch {
	case g.unpacked.count > max(freeExpansionBytes, maxExpansionRatio*g.packed.count):
		return n, errBomb
	case errors.Is(err, io.ErrUnexpectedEOF):
		return n, errCutArchive
	}
	return n, err
}
