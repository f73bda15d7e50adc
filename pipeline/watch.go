package pipeline

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/vitals/vitals/pipeline/internal/discover"
)

const (
	// A round comes so often though nothing has changed, for what has fallen due.
	quietRound = 5 * time.Minute
	// After a round that failed, the next comes so soon.
	retryRound = 10 * time.Second
	// A round rests this many times as long as it took, so that a large log which
	// keeps growing doesn't take a core.
	roundRest    = 4
	maxRoundRest = 15 * time.Second
)

// ErrNotWatchable is wrapped by the error for a path that can't be followed.
var ErrNotWatchable = errors.New("can't be watched")

// Watch calls round at once, and again whenever a log of the input is new or has
// changed, until ctx ends. round reports whether it went well. The workers don't
// run between rounds.
func (p *Pipeline) Watch(ctx context.Context, in Input, round func() bool) error {
	for _, path := range in.Paths {
		if info, err := os.Stat(path); path == discover.Stdin || err == nil && !info.IsDir() && !info.Mode().IsRegular() {
			return fmt.Errorf("%s %w; name a file or a folder", path, ErrNotWatchable)
		}
	}
	in.OnNotice = nil // each round has them
	watch := discover.NewWatch(func() []discover.File { return in.find(&Logs{}, p.ownFiles()...) })
	for isFirst := true; ctx.Err() == nil; isFirst = false {
		started, patience := time.Now(), quietRound
		if !round() {
			patience = retryRound
		}
		p.queue.Stop()

		rest := min(roundRest*time.Since(started), maxRoundRest)
		if isFirst { // its time went into the backlog
			rest = 0
		}
		select {
		case <-ctx.Done():
		case <-time.After(rest):
		}
		waiting, cancel := context.WithTimeout(ctx, patience)
		watch.Wait(waiting)
		cancel()
	}
	return nil
}
