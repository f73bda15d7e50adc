// Package discover lists the files that may be logs.
package discover

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// These folders hold many files and no logs.
var skippedFolders = []string{".git", "node_modules"}

// A File may be a log.
type File struct {
	Path string // as the user would write it
	// RealPath is absolute and has no links. It is empty for a stream.
	RealPath string
	Size     int64
	ModTime  time.Time
	// Stamp changes when the file does. It is taken before the file is read,
	// so that what is written meanwhile is read the next time.
	Stamp string
	// Named is set where the user asked for this very file.
	Named bool
}

// A Finder collects files, each once however many ways lead to it.
type Finder struct {
	Files []File

	// onError is told of each path that can't be read.
	onError        func(path string, err error)
	seen, excluded map[string]bool
}

// NewFinder returns a finder that passes over the excluded files and folders,
// unless they are named.
func NewFinder(exclude []string, onError func(path string, err error)) *Finder {
	f := &Finder{onError: onError, seen: map[string]bool{}, excluded: map[string]bool{}}
	for _, path := range exclude {
		if target, err := resolve(path); err == nil {
			f.excluded[target] = true
		}
	}
	return f
}

// Add takes a path that the user named.
func (f *Finder) Add(path string) {
	if path == Stdin {
		f.addStream(path)
		return
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		f.onError(path, err)
	case info.IsDir() || info.Mode().IsRegular():
		f.visit(path, info, nil, true)
	default: // a pipe, as from <(command)
		f.addStream(path)
	}
}

// addStream takes a stream once: two readers would each get half of it.
func (f *Finder) addStream(path string) {
	if !f.seen[path] {
		f.seen[path], f.Files = true, append(f.Files, File{Path: path, Named: true})
	}
}

// AddPlace takes a path that may not exist. In a folder, it takes only the
// files whose names match one of the patterns, if any are given.
func (f *Finder) AddPlace(path string, names []string) {
	if info, err := os.Stat(path); err == nil {
		f.visit(path, info, names, false)
	} else if !errors.Is(err, fs.ErrNotExist) {
		f.onError(path, err)
	}
}

func (f *Finder) visit(path string, info fs.FileInfo, names []string, named bool) {
	target, err := resolve(path)
	if err != nil {
		f.onError(path, err)
		return
	}
	f.take(path, target, info, names, named)
}

func (f *Finder) take(path, target string, info fs.FileInfo, names []string, named bool) {
	switch {
	case f.seen[target] && named:
		if i := slices.IndexFunc(f.Files, func(file File) bool { return file.RealPath == target }); i >= 0 {
			f.Files[i].Named = true
		}
		return
	case f.seen[target]: // which also ends a loop of links
		return
	case f.excluded[target] && !named:
		return
	case path == target:
		path = target // one string in memory, not two
	}
	f.seen[target] = true
	if info.IsDir() {
		f.walk(path, target, names)
	} else if info.Mode().IsRegular() { // opening a pipe would block
		f.Files = append(f.Files, File{
			Path: path, RealPath: target, Size: info.Size(), ModTime: info.ModTime(), Stamp: stamp(target, info), Named: named,
		})
	}
}

func (f *Finder) walk(dir, realDir string, names []string) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		f.onError(dir, err)
	}
	for _, entry := range entries {
		path, target := filepath.Join(dir, entry.Name()), filepath.Join(realDir, entry.Name())
		if slices.Contains(skippedFolders, entry.Name()) {
			continue
		}
		info, err := os.Stat(path)
		switch {
		case errors.Is(err, fs.ErrPermission):
			f.onError(path, err)
		case err != nil: // deleted just now, or a link to nowhere
		case !info.IsDir() && !matches(entry.Name(), names):
		case entry.Type()&fs.ModeSymlink != 0:
			f.visit(path, info, names, false)
		default:
			f.take(path, target, info, names, false)
		}
	}
}

func matches(name string, patterns []string) bool {
	return len(patterns) == 0 || slices.ContainsFunc(patterns, func(pattern string) bool {
		ok, _ := filepath.Match(pattern, name)
		return ok
	})
}

func resolve(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	target, err := filepath.EvalSymlinks(absolute)
	if errors.Is(err, fs.ErrNotExist) { // /dev/stdin can lead to a file that has no name any more
		return absolute, nil
	}
	return target, err
}

func stamp(path string, info fs.FileInfo) string {
	stamp := fmt.Sprint(info.Size(), info.ModTime().UnixNano())
	// A SQLite database has its latest rows in a second file, which merely
	// reading it can create empty.
	if filepath.Ext(path) != ".jsonl" {
		if log, err := os.Stat(path + "-wal"); err == nil && log.Size() > 0 {
			stamp += fmt.Sprint(" ", log.Size(), log.ModTime().UnixNano())
		}
	}
	if id, ok := strings.CutSuffix(filepath.Base(path), ".json"); ok && strings.HasPrefix(id, "ses_") {
		stamp += folderStamp(filepath.Join(path, "..", "..", "..", "message", id))
	}
	return stamp
}

// folderStamp is for OpenCode, which keeps each message in a file of its own
// and writes that again once the message's parts are complete.
func folderStamp(dir string) string {
	entries, _ := os.ReadDir(dir) // an export has no such folder
	var size, latest int64
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			size, latest = size+info.Size(), max(latest, info.ModTime().UnixNano())
		}
	}
	return fmt.Sprint(" ", size, latest)
}
