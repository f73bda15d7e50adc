package hosts

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const (
	// Codex gives a session's last hook one second.
	payloadWait = 700 * time.Millisecond
	// A payload can quote a whole tool result.
	maxPayloadSize = 64 << 20
)

// A Call is one run of a hook.
type Call struct {
	Env
	// Args follow the host's name, without --home.
	Args           []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// RunHook runs a host's hook, and logs what goes wrong with it. It returns by
// the host's limit, even if the hook doesn't.
func (h Host) RunHook(call Call) {
	ctx, cancel := context.WithTimeout(context.Background(), h.HookLimit)
	defer cancel()
	if err := within(ctx, func() error { return h.Hook(ctx, call) }); errors.Is(err, context.DeadlineExceeded) {
		call.Log(h.Name, fmt.Errorf("the hook gave up after %v", h.HookLimit))
	} else if err != nil {
		call.Log(h.Name, err)
	}
}

// ReadPayload decodes one JSON value from standard input. It doesn't wait for
// the input to end, nor for long.
func (c Call) ReadPayload(ctx context.Context, into any) error {
	ctx, cancel := context.WithTimeout(ctx, payloadWait)
	defer cancel()
	err := within(ctx, func() error {
		in := withoutMark(io.LimitReader(c.Stdin, maxPayloadSize))
		return json.UnmarshalDecode(jsontext.NewDecoder(in, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)), into)
	})
	if err != nil { // its text could quote the payload
		return errors.New("the hook got no JSON object of the expected shape on its standard input")
	}
	return nil
}

// withoutMark drops the byte order mark that a pipe of PowerShell's can add.
func withoutMark(in io.Reader) io.Reader {
	buffered := bufio.NewReader(in)
	if first, _, err := buffered.ReadRune(); err == nil && first != '\ufeff' {
		_ = buffered.UnreadRune() // can't fail after a read
	}
	return buffered
}

// within leaves do behind when ctx ends, and turns its panic into an error.
func within(ctx context.Context, do func() error) error {
	done := make(chan error, 1)
	go func() {
		defer func() {
			switch cause := recover().(type) {
			case nil:
			case runtime.Error:
				done <- fmt.Errorf("a fault in vitals: %w", cause)
			default: // its value could quote a log
				done <- fmt.Errorf("a fault in vitals, of the type %T", cause)
			}
		}()
		done <- do()
	}()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}
