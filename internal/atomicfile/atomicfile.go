// Package atomicfile writes private files that are either whole or unchanged.
package atomicfile

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write replaces the file at path with mode 0600, and makes its folders with 0700.
func Write(path string, data []byte) error {
	return Stream(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// Stream is Write for content that needn't fit in memory. It follows a link,
// and writes straight to a pipe or a device, which a rename would destroy.
func Stream(path string, write func(io.Writer) error) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return inPlace(path, write)
	}
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		target, err := filepath.EvalSymlinks(path)
		if err != nil { // its target is yet to be made
			return inPlace(path, write)
		}
		path = target
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+"-")
	if err != nil {
		return &fs.PathError{Op: "write", Path: path, Err: errors.Unwrap(err)}
	}
	defer os.Remove(draft.Name()) // fails once it has been renamed
	err = cmp.Or(write(draft), draft.Sync(), draft.Close())
	if failure, ok := errors.AsType[*fs.PathError](err); ok && failure.Path == draft.Name() { // a name that nobody knows
		return &fs.PathError{Op: "write", Path: path, Err: failure.Err}
	} else if err != nil {
		return err
	}
	return replace(draft.Name(), path)
}

func inPlace(path string, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(write(file), file.Close())
}
