package store

import (
	"context"
	"fmt"
	"time"

	"github.com/vitals/vitals/internal/scored"
)

// A search reads so many transcripts a page at least, however slow that is.
const minSearched = 200

// A Page is one part of a list of sessions.
type Page struct {
	Sessions []scored.Session `json:"sessions"`
	// NextOffset is where the next page starts. It is nil on the last one.
	NextOffset *int `json:"next_offset"`
	// Searched counts the transcripts that a search read for this page.
	Searched int `json:"searched,omitzero"`
}

// Page returns up to q.Limit sessions, after so many that q's filter selects.
// A search also ends its page at the deadline, with what it has found by then.
func (s *Store) Page(ctx context.Context, q Query, offset int, deadline time.Time) (page *Page, err error) {
	page = &Page{}
	var keys []string
	if q.Search != "" {
		keys, err = s.searchPage(ctx, q, offset, deadline, page)
	} else if keys, err = s.keys(ctx, q, offset, q.Limit+1); len(keys) > q.Limit {
		keys, page.NextOffset = keys[:q.Limit], new(offset+q.Limit)
	}
	if err == nil {
		page.Sessions, err = s.SessionsByKey(ctx, keys)
	}
	if err != nil {
		return nil, fmt.Errorf("list sessions: %w", err)
	}
	return page, nil
}

func (s *Store) searchPage(ctx context.Context, q Query, offset int, deadline time.Time, page *Page) (found []string, err error) {
	wanted := newSearch(q.Search)
	for size := 5 * minSearched; ; size *= 2 {
		keys, err := s.keys(ctx, q, offset+page.Searched, size)
		if err != nil {
			return nil, err
		}
		for _, key := range keys {
			if len(found) == q.Limit || page.Searched >= minSearched && time.Now().After(deadline) {
				page.NextOffset = new(offset + page.Searched)
				return found, nil
			}
			holds, err := s.holds(ctx, key, wanted)
			if err != nil {
				return nil, err
			}
			if page.Searched++; holds {
				found = append(found, key)
			}
		}
		if len(keys) < size {
			return found, nil
		}
	}
}

// Count returns the number of stored sessions, the subagents' included.
func (s *Store) Count(ctx context.Context) (count int, err error) {
	err = s.reader.QueryRowContext(ctx, `SELECT count(*) FROM sessions`).Scan(&count)
	return count, err
}

// AwaitsScore reports whether a session's score is still that of an earlier revision.
func (s *Store) AwaitsScore(ctx context.Context, session *scored.Session) (awaits bool, err error) {
	err = s.reader.QueryRowContext(ctx, `SELECT revision <> $2 FROM runs WHERE session_key = $1 AND run_mode = 'deterministic'`,
		session.Key, session.Revision).Scan(&awaits)
	return awaits, orNotFound(err)
}
