package hosts

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/gofrs/flock"

	"github.com/vitals/vitals/cmd/internal/hosts/nudge"
	"github.com/vitals/vitals/internal/store"
)

const (
	// A host can fire its hook before the turn's last rows are in its log, so
	// each log is looked at again after this long.
	settleTime, maxSettleTime = time.Second, 5 * time.Second
	// A stuck process would hold the lock against all later ones.
	roundLimit = 10 * time.Minute
)

// Drain scores what hooks have handed off, until nothing new comes. It returns
// at once if another process is doing so. What fails waits for the next hook.
func (e Env) Drain() {
	// Before the lock is tried: a hook that is in its way then starts another.
	_ = os.Remove(e.pending("starting"))
	for again := true; again; again = len(e.requestFiles(requestSuffix)) > 0 {
		lock := e.drainLock()
		if !e.acquire(lock) {
			return
		}
		ctx, cancel := context.WithTimeout(context.Background(), roundLimit)
		taken, err := e.take()
		if err == nil {
			err = within(ctx, func() error { return e.work(ctx, taken, settle) })
		}
		stuck := taken == nil || ctx.Err() != nil
		if cancel(); err != nil {
			e.Log("hook", err)
		}
		if lock.Close() != nil || err != nil && stuck {
			return
		}
	}
}

// acquire waits a moment, since whoever asks Draining holds the lock for one.
func (e Env) acquire(lock *flock.Flock) bool {
	const moment = 200 * time.Millisecond
	ctx, cancel := context.WithTimeout(context.Background(), moment)
	defer cancel()
	acquired, err := lock.TryLockContext(ctx, moment/20)
	if err != nil && ctx.Err() == nil {
		e.Log("hook", err)
	}
	return acquired
}

// take marks the waiting requests, so that an equal one from now on is new. It
// returns them by file, with those that an earlier process left unfinished.
func (e Env) take() (map[string]Request, error) {
	for _, path := range e.requestFiles(requestSuffix) {
		if err := os.Rename(path, strings.TrimSuffix(path, requestSuffix)+takenSuffix); err != nil {
			return nil, err
		}
	}
	taken := map[string]Request{}
	for _, path := range e.requestFiles(takenSuffix) {
		var request Request
		if data, err := os.ReadFile(path); err == nil && json.Unmarshal(data, &request) == nil {
			taken[path] = request
		} else if err := os.Remove(path); err != nil {
			return nil, err
		}
	}
	return taken, nil
}

// settle pauses the longer the more a round took, so that a busy session with
// a long log doesn't keep a core to itself.
func settle(ctx context.Context, worked time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(max(settleTime, min(2*worked, maxSettleTime))):
		return nil
	}
}

var errNoNudge = errors.New("can't prepare a nudge")

// isRequestsOwn reports whether a failure is no reason to hold other logs back.
func isRequestsOwn(err error) bool {
	return errors.Is(err, ErrUnreadable) || errors.Is(err, errNoNudge)
}

// work looks at each log twice, with a pause between.
func (e Env) work(ctx context.Context, taken map[string]Request, pause func(context.Context, time.Duration) error) error {
	if len(taken) == 0 {
		return nil
	}
	scorer, err := e.Open(ctx)
	if err != nil {
		return err
	}
	defer scorer.Close()

	start := time.Now()
	for _, request := range taken {
		if err := scorer.serve(ctx, request); err != nil && !isRequestsOwn(err) {
			return err
		}
	}
	if err := pause(ctx, time.Since(start)); err != nil {
		return err
	}
	for path, request := range taken {
		if err := scorer.serve(ctx, request); isRequestsOwn(err) {
			e.Log(request.Host, err) // another try would end the same
		} else if err != nil {
			return err
		}
		if err := os.Remove(path); err != nil {
			return err
		}
	}
	return scorer.trace(ctx, taken)
}

// trace comes last, when the subagents' logs have been read too.
func (s *Scorer) trace(ctx context.Context, taken map[string]Request) error {
	for _, request := range taken {
		if !request.Ended || !s.Settings.Trace.Auto {
			continue
		}
		found, err := s.Find(ctx, request.Host, request.Session)
		if err == nil {
			err = s.Pipeline.TraceEnded(ctx, found.Key)
		}
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return err
		}
	}
	return s.Pipeline.TraceIdle(ctx)
}

func (s *Scorer) serve(ctx context.Context, request Request) error {
	if _, err := os.Stat(request.Log); errors.Is(err, os.ErrNotExist) {
		return nil // a session that ends before its first turn has no log
	}
	if err := s.Score(ctx, request.Log); err != nil || request.Session == "" || !nudge.Allowed(s.Settings) {
		return err
	}
	found, err := s.Find(ctx, request.Host, request.Session)
	if errors.Is(err, store.ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	transcript, err := s.Store.Transcript(ctx, found.Key)
	if err != nil {
		return err
	}
	if err := nudge.Prepare(s.Settings, transcript.Content()); err != nil {
		return fmt.Errorf("%w: %w", errNoNudge, err)
	}
	return nil
}
