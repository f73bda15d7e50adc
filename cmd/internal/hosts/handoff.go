package hosts

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/gofrs/flock"
)

// DrainFlag makes "vitals hook" the process that works off the requests.
const DrainFlag = "--drain"

const (
	requestSuffix = ".request"
	takenSuffix   = ".taken"
	// A process that hasn't come up by now never will.
	startLimit = 10 * time.Second
)

// A Request asks for a log to be scored in the background.
type Request struct {
	Host string `json:"host"`
	// Log is the absolute path of a file or a folder.
	Log string `json:"log"`
	// Session, if set, is the id of a running session of the host in that log.
	// Once it is scored, nudge.Take has any advice for it.
	Session string `json:"session,omitzero"`
	// Ended says that Session is over.
	Ended bool `json:"ended,omitzero"`
}

func (e Env) pending(name string) string { return filepath.Join(e.Root, "pending", name) }

func (e Env) drainLock() *flock.Flock { return flock.New(e.pending("lock")) }

// HandOff leaves requests in the state root, sees to it that a process will
// take them, and returns. However many hooks call it, one process does the
// work, and equal requests that wait are one.
func (e Env) HandOff(requests ...Request) error {
	if err := e.NoteHandOff(); err != nil {
		return err
	}
	for _, request := range requests {
		if err := e.leave(request); err != nil {
			return fmt.Errorf("leave a request: %w", err)
		}
	}
	// Whoever holds the lock looks for requests again after letting go of it.
	if e.Draining() {
		return nil
	}
	starting := e.pending("starting")
	if info, err := os.Stat(starting); err == nil && time.Since(info.ModTime()).Abs() > startLimit {
		_ = os.Remove(starting) // or another hook did
	}
	if err := os.Mkdir(starting, 0o700); errors.Is(err, fs.ErrExist) {
		return nil
	}
	err := e.detach("hook", DrainFlag)
	if err != nil {
		_ = os.Remove(starting) // or it goes stale
	}
	return err
}

// leave doesn't sync, which a host would have to wait for. A request that a
// power cut loses is made good by the session's next turn, or by a scan.
func (e Env) leave(request Request) error {
	data, err := json.Marshal(request)
	if err != nil {
		return err
	}
	draft, err := os.CreateTemp(e.pending(""), "draft-")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name()) // fails once it has been renamed
	if _, err := draft.Write(data); errors.Join(err, draft.Close()) != nil {
		return errors.Join(err, errors.New("the disk may be full"))
	}
	return os.Rename(draft.Name(), e.pending(digest(data)+requestSuffix))
}

// NoteHandOff is for a host that starts a process of its own, and leaves no request.
func (e Env) NoteHandOff() error { return os.MkdirAll(e.pending(""), 0o700) }

// HasHandedOff reports whether a hook has ever handed a session over.
func (e Env) HasHandedOff() bool {
	_, err := os.Stat(e.pending(""))
	return err == nil
}

// Stranded returns the number of requests that no process works on, or is about
// to.
func (e Env) Stranded() int {
	if e.Waiting() == 0 || e.Draining() {
		return 0
	}
	if info, err := os.Stat(e.pending("starting")); err == nil && time.Since(info.ModTime()).Abs() <= startLimit {
		return 0
	}
	return e.Waiting()
}

// Draining reports whether a process is at work on the requests.
func (e Env) Draining() bool {
	if _, err := os.Stat(e.pending("lock")); err != nil { // asking would create it
		return false
	}
	lock := e.drainLock()
	defer lock.Close()
	free, err := lock.TryRLock() // shared, so that two who ask don't take each other for that process
	return err == nil && !free
}

// Waiting returns the number of requests that are yet to be done.
func (e Env) Waiting() int {
	return len(e.requestFiles(requestSuffix)) + len(e.requestFiles(takenSuffix))
}

func (e Env) requestFiles(suffix string) (paths []string) {
	entries, _ := os.ReadDir(e.pending("")) // no folder, no requests
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == suffix {
			paths = append(paths, e.pending(entry.Name()))
		}
	}
	return paths
}
