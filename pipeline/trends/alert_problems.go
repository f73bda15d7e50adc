package trends

import (
	"context"
	"math"
	"time"

	"github.com/vitals/vitals/internal/store"
)

const (
	// NewProblemMemory is how far back a problem must be absent to be new.
	NewProblemMemory = 90 * 24 * time.Hour
	minNewSessions   = 3
	// The chance, over all problems, that a rare one only happens to look new.
	newByLuck = 0.001
)

// NewProblems returns the problems that began in the last week and have recurred
// too often since for an old, rare one. The costliest is first. They have no
// examples, so their only texts from a log are the tool's name and error.
func NewProblems(ctx context.Context, s *store.Store, now time.Time) ([]Problem, error) {
	f, recentSince := store.Filter{Since: now.Add(-NewProblemMemory)}, now.AddDate(0, 0, -recentDays)
	sums, err := s.Problems(ctx, f, recentSince)
	if err != nil {
		return nil, err
	}
	var found []Problem
	for _, p := range ranked(joinToolErrors(sums.Problems, "")) {
		if p.Recent < max(p.Sessions, minNewSessions) {
			continue
		}
		if len(p.Signals) > 1 { // one session can have several of them
			if p.Sessions, p.Recent, err = s.CountFailing(ctx, f, p.ProblemKey, p.Signals, recentSince); err != nil {
				return nil, err
			}
		}
		since, err := s.ActiveSince(ctx, p.FirstSeen)
		if err != nil {
			return nil, err
		}
		if isNew(p.Sessions, since, sums.Sessions, len(sums.Problems)) {
			p.Status, found = "new", append(found, p)
		}
	}
	return found, nil
}

// isNew asks how likely it is that a problem which was always there would hit
// only the latest of all sessions. In a young store, that is likely.
func isNew(hits, latest, all, problems int) bool {
	return hits >= minNewSessions && math.Pow(float64(latest)/float64(all), float64(hits))*float64(problems) < newByLuck
}
