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
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

const (
	mebibyte = 1 << 20
	// A larger body waits for one of a few places, which bounds the server's memory.
	smallBodyBytes = mebibyte
	// A client may compress a file that is compressed already.
	maxPackings = 2
	// A laptop that falls asleep while it sends would keep its place from the others.
	maxPause = 20 * time.Second
)

var (
	gzipMagic = []byte{0x1f, 0x8b}
	zstdMagic = []byte{0x28, 0xb5, 0x2f, 0xfd}
)

// ReadBody returns a request's body, unpacked if it is gzip or zstd. It goes by
// the content, since people post a .gz file without saying so. Call done when
// the work on it has ended, also after an error: that can outlast the client.
func (b *Backend) ReadBody(w http.ResponseWriter, r *http.Request) (body []byte, done func(), err error) {
	u := &upload{Backend: b}
	body, err = u.read(w, r)
	return body, u.leave, err
}

// An upload is one body on its way in.
type upload struct {
	*Backend
	hasPlace bool
}

func (u *upload) leave() {
	if u.hasPlace {
		<-u.largeBodies
	}
}

func (u *upload) read(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	limits := u.Settings.Server
	tooLarge := Fail(http.StatusRequestEntityTooLarge, "the body is over the limit of %d MiB; compress or split it, or raise server.body_mib", limits.BodyMiB)
	if r.ContentLength > int64(limits.BodyMiB)*mebibyte {
		return nil, tooLarge
	}
	switch strings.ToLower(r.Header.Get("Content-Encoding")) {
	case "", "identity", "gzip", "x-gzip", "zstd":
	default:
		return nil, Fail(http.StatusUnsupportedMediaType, "the Content-Encoding must be gzip, zstd or none")
	}

	deadline, _ := r.Context().Deadline()
	sent := steadyBody{r.Body, http.NewResponseController(w), deadline}
	body, err := u.readUnpacked(r.Context(), http.MaxBytesReader(w, sent, int64(limits.BodyMiB)*mebibyte), 0)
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

func (u *upload) readUnpacked(ctx context.Context, r io.Reader, packings int) ([]byte, error) {
	buffered := bufio.NewReader(r)
	head, err := buffered.Peek(len(zstdMagic))
	isGzip, isZstd := bytes.HasPrefix(head, gzipMagic), bytes.HasPrefix(head, zstdMagic)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case !isGzip && !isZstd:
		return u.readWithinLimit(ctx, buffered)
	case packings == maxPackings:
		return nil, Invalid("the body is compressed more than twice")
	case isGzip:
		unpacked, err := gzip.NewReader(buffered)
		if err != nil {
			return nil, err
		}
		return u.readUnpacked(ctx, u.limited(unpacked), packings+1)
	}
	unpacked, err := zstd.NewReader(buffered, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(8*mebibyte)) // as HTTP has it
	if err != nil {
		return nil, err
	}
	defer unpacked.Close()
	return u.readUnpacked(ctx, u.limited(unpacked), packings+1)
}

func (u *upload) readWithinLimit(ctx context.Context, r io.Reader) ([]byte, error) {
	start, err := io.ReadAll(io.LimitReader(r, smallBodyBytes))
	if err != nil || len(start) < smallBodyBytes {
		return start, err
	}
	select {
	case u.largeBodies <- struct{}{}:
		u.hasPlace = true
	case <-ctx.Done():
		return nil, Fail(http.StatusServiceUnavailable, "the server is busy with other large requests; try again shortly")
	}
	return io.ReadAll(u.limited(io.MultiReader(bytes.NewReader(start), r)))
}

func (b *Backend) limited(r io.Reader) io.Reader {
	return &unpackedLimit{Reader: r, mebibytes: b.Settings.Server.UnpackedMiB}
}

// A steadyBody fails once its sender has paused for too long.
type steadyBody struct {
	io.ReadCloser
	connection *http.ResponseController
	deadline   time.Time // of the whole request
}

func (s steadyBody) Read(p []byte) (int, error) {
	if limit := time.Now().Add(maxPause); limit.Before(s.deadline) {
		_ = s.connection.SetReadDeadline(limit) // without it, the request's own holds
	}
	n, err := s.ReadCloser.Read(p)
	if !errors.Is(err, os.ErrDeadlineExceeded) { // waiting for a place is no pause
		_ = s.connection.SetReadDeadline(s.deadline)
	}
	return n, err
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
