package discover

import (
	"context"
	"os"
	"slices"
	"time"
)

const (
	// The latest logs are looked at each second, since it is they that grow.
	latestLogs = 32
	glance     = time.Second
	// A walk over all folders rests this many times as long as it took.
	walkRest    = 200
	maxWalkRest = 2 * time.Minute
)

// A Watch tells when logs have changed. It polls, which works on every system
// and on network folders, and takes no descriptor for each file.
type Watch struct {
	find     func() []File
	stamps   map[string]string
	latest   []File
	nextWalk time.Time
}

// NewWatch returns a watch on the files that find lists.
func NewWatch(find func() []File) *Watch {
	w := &Watch{find: find}
	w.walk()
	return w
}

// Wait returns true once a log is new or differs from when Wait last returned,
// and false when ctx ends.
func (w *Watch) Wait(ctx context.Context) bool {
	for {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(glance):
		}
		if (time.Now().After(w.nextWalk) || slices.ContainsFunc(w.latest, hasChanged)) && w.walk() {
			return true
		}
	}
}

func hasChanged(file File) bool {
	info, err := os.Stat(file.RealPath)
	return err != nil || stamp(file.RealPath, info) != file.Stamp
}

func (w *Watch) walk() (changed bool) {
	started := time.Now()
	files := w.find()
	stamps := make(map[string]string, len(files))
	for _, file := range files {
		stamps[file.RealPath] = file.Stamp
		changed = changed || w.stamps[file.RealPath] != file.Stamp
	}
	slices.SortFunc(files, func(a, b File) int { return b.ModTime.Compare(a.ModTime) })
	w.stamps, w.latest = stamps, slices.Clone(files[:min(len(files), latestLogs)])
	w.nextWalk = time.Now().Add(min(walkRest*time.Since(started), maxWalkRest))
	return changed
}
