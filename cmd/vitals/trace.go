package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/vitals/vitals/pipeline/trace"
	"github.com/vitals/vitals/scoring/redact"
)

// openTrace resolves a FILE|ID argument: a trace, any log that scan reads, "-",
// or a stored session's id. FILE#ID picks one of a log's sessions. A file that
// exists wins over an id, and takes no store.
func (a *app) openTrace(ctx context.Context, name string) (*trace.Trace, error) {
	redactor, err := redact.New(a.settings.Redact)
	if err != nil {
		return nil, err
	}
	if path, id := splitFileAndID(name); path != "" {
		return a.traceOfFile(ctx, redactor, path, id)
	}
	return a.traceOfStored(ctx, redactor, name)
}

// splitFileAndID returns no path for a name that is no file's.
func splitFileAndID(name string) (path, id string) {
	// Both a path and an id can hold the sign, so the longest path wins.
	for end := len(name); end > 0; end = strings.LastIndexByte(name[:end], '#') {
		if path := name[:end]; path == "-" || exists(path) {
			return path, strings.TrimPrefix(name[end:], "#")
		}
	}
	return "", ""
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil || errors.Is(err, fs.ErrPermission)
}

func (a *app) traceOfStored(ctx context.Context, redactor *redact.Redactor, name string) (t *trace.Trace, err error) {
	defer func() {
		if err != nil && !errors.Is(err, errReported) && strings.ContainsAny(name, `./\`) {
			err = fmt.Errorf("%s: no such file, and %w", name, err)
		}
	}()
	if a.store == nil {
		if err := a.openExistingStore(ctx); err != nil {
			return nil, err
		}
	}
	found, err := a.findSession(ctx, name)
	if err != nil {
		return nil, err
	}
	learnt, _, err := a.store.Learnt(ctx)
	if err != nil {
		return nil, err
	}
	return trace.Stored(ctx, a.store, redactor, a.settings.Weights(learnt), found.Key)
}

func (a *app) traceOfFile(ctx context.Context, redactor *redact.Redactor, path, id string) (*trace.Trace, error) {
	in := a.input([]string{path})
	info, err := os.Stat(path)
	if path != "-" && err == nil && info.IsDir() {
		return a.traceOfLogs(ctx, redactor, in, id)
	}
	file, closeFile, err := a.openFile(path)
	if err != nil {
		return nil, err
	}
	defer closeFile()
	if path == "-" || info != nil && !info.Mode().IsRegular() { // a pipe can be read only once
		var head bytes.Buffer
		in.Paths, in.Stdin, file = []string{"-"}, io.MultiReader(&head, file), io.TeeReader(file, &head)
	}

	t, err := trace.Load(redactor, file)
	switch {
	case errors.Is(err, trace.ErrNotTrace):
		return a.traceOfLogs(ctx, redactor, in, id)
	case err != nil:
		return nil, fmt.Errorf("%s: %w", nameOfFile(path), err)
	case id == "":
		return t, nil
	}
	var sessions []*redact.Session
	for _, part := range t.Parts() {
		sessions = append(sessions, part.Session)
	}
	family, err := pickFamily(sessions, nameOfFile(path), id)
	if err != nil || family[0] == t.Session {
		return t, err
	}
	return trace.New(redactor, t.Weights, family[0], family[1:]...)
}

// openFile takes "-" for standard input.
func (a *app) openFile(path string) (file io.Reader, closeFile func(), err error) {
	if path == "-" {
		return a.stdin, func() {}, nil
	}
	opened, err := os.Open(path)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, nil, fmt.Errorf("%s: %w", path, pathErr.Err)
	}
	return opened, func() { _ = opened.Close() }, err
}

func nameOfFile(path string) string {
	if path == "-" {
		return "standard input"
	}
	return path
}
