package web

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

const (
	mebibyte = 1 << 20
	// A larger body waits for one of a few places, which bounds the server's memory.
	smallBodyBytes = mebibyte
	// A client may compress a file that is compressed already.
	maxPackings = 2
)

var (
	gzipMagic = []byte{0x1f, 0x8b}
	zstdMagic = []byte{0x28, 0xb5, 0x2f, 0xfd}
)

// ReadBody returns a request's body, unpacked if it is gzip or zstd. It goes by
// the content, since people post a .gz file without saying so.
func (b *Backend) ReadBody(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	limits := b.Settings.Server
	tooLarge := Fail(http.StatusRequestEntityTooLarge, "the body is over the limit of %d MiB; compress or split it, or raise server.body_mib", limits.BodyMiB)
	if r.ContentLength > int64(limits.BodyMiB)*mebibyte {
		return nil, tooLarge
	}
	switch strings.ToLower(r.Header.Get("Content-Encoding")) {
	case "", "identity", "gzip", "x-gzip", "zstd":
	default:
		return nil, Fail(http.StatusUnsupportedMediaType, "the Content-Encoding must be gzip, zstd or none")
	}

	body, err := b.readUnpacked(r.Context(), http.MaxBytesReader(w, r.Body, int64(limits.BodyMiB)*mebibyte), 0)
	_, overLimit := errors.AsType[*http.MaxBytesError](err)
	_, isFailure := errors.AsType[*Failure](err)
	switch {
	case err == nil, isFailure:
		return body, err
	case overLimit:
		return nil, tooLarge
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, Fail(http.StatusRequestTimeout, "the body took too long to arrive")
	}
	return nil, Invalid("the body is cut short, or its compression is damaged")
}

func (b *Backend) readUnpacked(ctx context.Context, r io.Reader, packings int) ([]byte, error) {
	buffered := bufio.NewReader(r)
	head, err := buffered.Peek(len(zstdMagic))
	isGzip, isZstd := bytes.HasPrefix(head, gzipMagic), bytes.HasPrefix(head, zstdMagic)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case !isGzip && !isZstd:
		return b.readWithinLimit(ctx, buffered)
	case packings == maxPackings:
		return nil, Invalid("the body is compressed more than twice")
	case isGzip:
		unpacked, err := gzip.NewReader(buffered)
		if err != nil {
			return nil, err
		}
		return b.readUnpacked(ctx, b.limited(unpacked), packings+1)
	}
	unpacked, err := zstd.NewReader(buffered, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(8*mebibyte)) // as HTTP has it
	if err != nil {
		return nil, err
	}
	defer unpacked.Close()
	return b.readUnpacked(ctx, b.limited(unpacked), packings+1)
}

func (b *Backend) readWithinLimit(ctx context.Context, r io.Reader) ([]byte, error) {
	start, err := io.ReadAll(io.LimitReader(r, smallBodyBytes))
	if err != nil || len(start) < smallBodyBytes {
		return start, err
	}
	select {
	case b.largeBodies <- struct{}{}:
		context.AfterFunc(ctx, func() { <-b.largeBodies }) // when the request has been answered
	case <-ctx.Done():
		return nil, Fail(http.StatusServiceUnavailable, "the server is busy with other large requests; try again shortly")
	}
	return io.ReadAll(b.limited(io.MultiReader(bytes.NewReader(start), r)))
}

func (b *Backend) limited(r io.Reader) io.Reader {
	return &unpackedLimit{Reader: r, mebibytes: b.Settings.Server.UnpackedMiB}
}

type unpackedLimit struct {
	io.Reader
	mebibytes, read int
}

func (l *unpackedLimit) Read(p []byte) (int, error) {
	n, err := l.Reader.Read(p)
	if l.read += n; l.read > l.mebibytes*mebibyte {
		return 0, Fail(http.StatusRequestEntityTooLarge, "unpacked, the body is over the limit of %d MiB; split it, or raise server.unpacked_mib", l.mebibytes)
	}
	return n, err
}
