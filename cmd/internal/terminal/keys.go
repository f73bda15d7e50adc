package terminal

import (
	"context"
	"io"
	"os"
	"strings"

	"golang.org/x/term"
)

// QuitKey is what ReadKey also returns for Ctrl-C, Ctrl-D and the end of input.
const QuitKey = 'q'

// ReadKey waits for one of the lower-case keys, without Enter on a terminal.
func ReadKey(ctx context.Context, in io.Reader, keys string) (byte, error) {
	if file, ok := in.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		state, err := term.MakeRaw(int(file.Fd()))
		if err != nil {
			return 0, err
		}
		defer func() { _ = term.Restore(int(file.Fd()), state) }() // fails only if the terminal is gone
	}
	pressed := make(chan byte, 1)
	go func() {
		for key := make([]byte, 1); ; {
			_, err := io.ReadFull(in, key)
			lower := strings.ToLower(string(key))
			switch {
			case err != nil, strings.Contains("q\x03\x04", lower):
				pressed <- QuitKey
				return
			case strings.Contains(keys, lower):
				pressed <- lower[0]
				return
			}
		}
	}()
	select {
	case <-ctx.Done():
		return 0, ctx.Err()
	case key := <-pressed:
		return key, nil
	}
}
