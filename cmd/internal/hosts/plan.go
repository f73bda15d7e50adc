package hosts

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
)

const (
	backupSuffix = ".vitals-backup"
	maxFileSize  = 8 << 20
)

// A Plan lists changes to files, so that a person sees them before they are
// made. Throughout, nil content stands for a file that doesn't exist.
type Plan struct {
	Env
	// Changes leaves out the files that are already as they should be.
	Changes []Change
	// Steps are done after the changes.
	Steps []Step
	// Notes are sentences for the person, such as what to do next.
	Notes []string
	// Prune names folders to remove afterwards if they are empty. Those that an
	// earlier plan created needn't be listed.
	Prune []string
}

// A Change replaces the content of one file.
type Change struct {
	Path          string
	Before, After []byte
	// Backup is where Before will be kept, or "".
	Backup string

	mode    fs.FileMode // of a new file, and the least execute bits of an old one
	oldMode fs.FileMode
	undoing bool
}

// A Step is a change that isn't to a file's content, such as a move.
type Step struct {
	Description
	Do func() error
}

// IsEmpty reports whether everything is already as it should be.
func (p *Plan) IsEmpty() bool { return len(p.Changes)+len(p.Steps) == 0 }

// An Edit returns a file's new content. Its error needn't name the file.
type Edit func(before []byte) (after []byte, err error)

// Note adds a sentence for the person.
func (p *Plan) Note(format string, args ...any) {
	p.Notes = append(p.Notes, fmt.Sprintf(format, args...))
}

// Write plans a file that is vitals' alone, so it gets no backup.
func (p *Plan) Write(path string, content []byte, mode fs.FileMode) error {
	return p.add(Change{Path: path, mode: mode}, func([]byte) ([]byte, error) { return append([]byte{}, content...), nil })
}

// Remove is the reverse of Write.
func (p *Plan) Remove(path string) error {
	return p.add(Change{Path: path, undoing: true}, func([]byte) ([]byte, error) { return nil, nil })
}

// Edit plans a change to somebody else's file, with a backup beside it. A file
// that exists keeps its mode, and gains only the execute bits of the given one.
func (p *Plan) Edit(path string, mode fs.FileMode, edit Edit) error {
	return p.add(Change{Path: path, Backup: path + backupSuffix, mode: mode}, edit)
}

// Undo is the reverse of Edit. A file that nobody has touched since comes back
// byte for byte, or goes if it wasn't there. Any other is given to remove,
// which takes out what is vitals', and leaves a file with none of that as it is.
func (p *Plan) Undo(path string, remove Edit) error {
	return p.add(Change{Path: path, undoing: true}, func(now []byte) ([]byte, error) {
		if now == nil {
			return nil, nil
		}
		if receipt := readReceipt(p.Root, path); receipt.Written == digest(now) {
			if receipt.Created {
				return nil, nil
			}
			if backup, _ := ReadFile(path + backupSuffix); backup != nil && digest(backup) == receipt.Original {
				if cleaned, err := remove(backup); err == nil && bytes.Equal(cleaned, backup) {
					return backup, nil
				}
			}
		}
		return remove(now)
	})
}

func (p *Plan) add(c Change, edit Edit) (err error) {
	if c.Before, err = ReadFile(c.Path); err != nil {
		return err
	}
	if c.After, err = edit(bytes.Clone(c.Before)); err != nil {
		return fmt.Errorf("%s: %w", c.Path, err)
	}
	if c.oldMode = modeOf(c.Path, c.mode); c.Before == nil {
		c.Backup = ""
	}
	if !sameContent(c.Before, c.After) || c.lacksExecuteBits() {
		p.Changes = append(p.Changes, c)
	}
	return nil
}

func sameContent(a, b []byte) bool { return (a == nil) == (b == nil) && bytes.Equal(a, b) }

// ReadFile reads a host's file. It returns nil if there is none.
func ReadFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file; move it away", path)
	case info.Size() > maxFileSize:
		return nil, fmt.Errorf("%s is larger than %d MiB, which vitals doesn't edit", path, maxFileSize>>20)
	}
	return os.ReadFile(path) // never nil for an empty file
}
