package hosts

import (
	"context"
	"errors"
	"fmt"

	"github.com/vitals/vitals/internal/config"
	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/pipeline"
)

// ErrUnreadable is wrapped by the error for a log that is at fault itself.
var ErrUnreadable = errors.New("can't read")

// A Scorer is the store and the pipeline of a state root.
type Scorer struct {
	Settings *config.Settings
	Store    *store.Store
	Pipeline *pipeline.Pipeline
}

// Open opens the store, and creates it if need be.
func (e Env) Open(ctx context.Context) (*Scorer, error) {
	settings, err := e.Settings()
	if err != nil {
		return nil, err
	}
	s := &Scorer{Settings: settings}
	if s.Store, err = store.Open(ctx, StoreLocation(settings)); err != nil {
		return nil, err
	}
	if s.Pipeline, err = pipeline.New(s.Store, settings); err != nil {
		s.Store.Close()
		return nil, err
	}
	return s, nil
}

// Close stops the workers and closes the store.
func (s *Scorer) Close() {
	s.Pipeline.Close()
	s.Store.Close()
}

// Score stores and scores the sessions of logs, which are files or folders, and
// returns when their scores can be read. An unchanged log costs next to nothing.
func (s *Scorer) Score(ctx context.Context, logs ...string) error {
	var unreadable error
	_, err := s.Pipeline.Scan(ctx, pipeline.Input{Paths: logs, OnNotice: func(notice pipeline.Notice) {
		if notice.Err != nil {
			unreadable = errors.Join(unreadable, fmt.Errorf("%w %s: %w", ErrUnreadable, notice.Path, notice.Err))
		}
	}})
	if err != nil {
		return err
	}
	return unreadable
}

// Find returns the agent's session with this whole id, or store.ErrNotFound.
// The start of another session's id is never good enough.
func (s *Scorer) Find(ctx context.Context, agent, id string) (*scored.Session, error) {
	found, err := s.Store.Find(ctx, id)
	var candidates []scored.Session
	if ambiguous, ok := errors.AsType[*store.AmbiguousError](err); ok {
		candidates = ambiguous.Candidates // the latest first, which is the running one
	} else if err != nil {
		return nil, err
	} else {
		candidates = append(candidates, *found)
	}
	for i := range candidates {
		if candidates[i].Agent == agent && candidates[i].ID == id {
			return &candidates[i], nil
		}
	}
	return nil, store.ErrNotFound
}

// Stored is Find for a caller that only reads, and leaves an absent store absent.
func (e Env) Stored(ctx context.Context, agent, id string) (*scored.Session, error) {
	settings, err := e.Settings()
	if err != nil {
		return nil, err
	}
	s, err := store.OpenExisting(ctx, StoreLocation(settings))
	if err != nil {
		return nil, err
	}
	defer s.Close()
	return (&Scorer{Store: s}).Find(ctx, agent, id)
}

// StoreLocation says where the real sessions are.
func StoreLocation(settings *config.Settings) store.Location {
	return store.Location{Dir: settings.Root, URL: settings.Database.URL, Timeout: settings.Database.Timeout}
}
