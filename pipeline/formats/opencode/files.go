package opencode

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
)

const maxFileBytes = 256 << 20

var errNoMessages = errors.New(`this is an OpenCode session without its messages; name it where it lies in OpenCode's storage folder, or use "opencode export"`)

// loadFiles reads the messages of the session whose own file is at path:
//
//	storage/session/<project>/<session>.json
//	storage/message/<session>/<message>.json
//	storage/part/<message>/<part>.json
func (r *record) loadFiles(path string) error {
	absolute, err := filepath.Abs(path)
	sessions := filepath.Dir(filepath.Dir(absolute))
	if err != nil || path == "" || filepath.Base(sessions) != "session" || strings.ContainsAny(r.ID, `/\`) {
		return errNoMessages
	}
	storage := filepath.Dir(sessions)
	err = eachFile(r, filepath.Join(storage, "message", r.ID), func(id string, m *info) {
		m.ID = id
		r.messages = append(r.messages, message{Info: *m})
	})
	for i := 0; i < len(r.messages) && err == nil; i++ {
		m := &r.messages[i]
		err = eachFile(r, filepath.Join(storage, "part", m.Info.ID), func(_ string, p *part) {
			if p.isRead() {
				m.Parts = append(m.Parts, *p)
			}
		})
	}
	r.messages.sort()
	return err
}

// eachFile decodes the files of a folder, which OpenCode may be deleting.
func eachFile[T any](r *record, dir string, visit func(id string, value *T)) error {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, entry := range entries {
		id, isJSON := strings.CutSuffix(entry.Name(), ".json")
		if !isJSON || strings.HasPrefix(id, ".") || !entry.Type().IsRegular() {
			continue
		}
		data, err := readFile(dir, entry)
		var value T
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return err
		case logfile.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &value) != nil:
			r.damaged++
		default:
			visit(strings.ToValidUTF8(id, "\ufffd"), &value)
		}
	}
	return nil
}

func readFile(dir string, entry fs.DirEntry) ([]byte, error) {
	path := filepath.Join(dir, entry.Name())
	if info, err := entry.Info(); err == nil && info.Size() > maxFileBytes {
		return nil, fmt.Errorf("%s is longer than the limit of %d MiB; remove it", path, maxFileBytes>>20)
	}
	return os.ReadFile(path)
}
