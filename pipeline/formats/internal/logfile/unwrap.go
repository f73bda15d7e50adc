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

const (
	bufferBytes = 256 << 10
	// maxWindowBytes is the most memory that the zstd tool itself grants unasked.
	maxWindowBytes = 128 * mebibyte
)

var (
	gzipMagic = []byte{0x1f, 0x8b}
	zstdMagic = []byte{0x28, 0xb5, 0x2f, 0xfd}
	utf8BOM   = []byte{0xef, 0xbb, 0xbf}

	buffers = sync.Pool{New: func() any { return bufio.NewReaderSize(nil, bufferBytes) }}
)

// text is a log's bytes as UTF-8, without their compression.
type text struct {
	*bufio.Reader
	limits   limits
	releases []func()
}

func openText(r io.Reader, limits limits) (*text, error) {
	t := &text{limits: limits}
	t.push(r)
	if err := t.decompress(); err != nil {
		t.close()
		return nil, err
	}
	if order, ok := t.utf16Order(); ok {
		t.push(transform.NewReader(t.Reader, unicode.UTF16(order, unicode.UseBOM).NewDecoder()))
	}
	return t, nil
}

// utf16Order recognises UTF-16, which PowerShell's > writes, by its mark or by
// the zero halves of JSON's first two characters.
func (t *text) utf16Order() (order unicode.Endianness, ok bool) {
	var head [4]byte
	peeked, _ := t.Peek(len(head)) // an error comes again with the next read
	copy(head[:], peeked)
	zeros := [4]bool{head[0] == 0, head[1] == 0, head[2] == 0, head[3] == 0}
	switch mark := string(head[:2]); {
	case mark == "\xff\xfe", zeros == [4]bool{false, true, false, true}:
		return unicode.LittleEndian, true
	case mark == "\xfe\xff", zeros == [4]bool{true, false, true, false}:
		return unicode.BigEndian, true
	}
	return order, false
}

func (t *text) decompress() error {
	packed := &countingReader{Reader: t.Reader}
	switch {
	case t.begins(gzipMagic):
		unpacked, err := gzip.NewReader(packed)
		if err != nil {
			return fmt.Errorf("open gzip: %w", err)
		}
		t.push(&expansionGuard{limits: t.limits, packed: packed, unpacked: countingReader{Reader: unpacked}})
	case t.begins(zstdMagic):
		unpacked, err := zstd.NewReader(packed, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindowBytes))
		if err != nil {
			return fmt.Errorf("open zstd: %w", err)
		}
		t.releases = append(t.releases, unpacked.Close)
		t.push(&expansionGuard{limits: t.limits, packed: packed, unpacked: countingReader{Reader: unpacked}})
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
	limits   limits
	packed   *countingReader
	unpacked countingReader
}

func (g *expansionGuard) Read(p []byte) (int, error) {
	n, err := g.unpacked.Read(p)
	switch {
	case g.unpacked.count > max(g.limits.freeExpansionBytes, g.limits.expansionRatio*g.packed.count):
		return n, g.limits.errExpansion()
	case errors.Is(err, io.ErrUnexpectedEOF):
		return n, errCutArchive
	}
	return n, err
}
