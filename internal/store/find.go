package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/vitals/vitals/internal/scored"
)

// ErrNotFound says that a name matches nothing in the store.
var ErrNotFound = errors.New("not found")

// ErrNotScored is wrapped by the error for a session whose first score job has yet to run.
var ErrNotScored = errors.New("stored but not scored yet")

func orNotFound(err error) error {
	if errors.Is(err, sql.ErrNoRows) {
		return ErrNotFound
	}
	return err
}

// An AmbiguousError says that a name matches several sessions.
type AmbiguousError struct {
	Name       string
	Candidates []scored.Session // up to ten of them
}

func (e *AmbiguousError) Error() string {
	return fmt.Sprintf("%q matches more than one session", e.Name)
}

const maxCandidates = 10

// Find returns the session that name stands for: its id, its key, or the
// start of its id. A whole id wins.
func (s *Store) Find(ctx context.Context, name string) (*scored.Session, error) {
	if name == "" || !utf8.ValidString(name) || strings.Contains(name, "\x00") {
		return nil, ErrNotFound
	}
	for _, condition := range []string{
		`substr(id, 1, 8) = substr($1, 1, 8) AND id = $1`,
		`key = $1`,
		`substr(id, 1, length($1)) = $1`,
	} {
		keys, err := column[string](ctx, s.reader,
			`SELECT key FROM sessions WHERE `+condition+` ORDER BY active_at DESC, key LIMIT $2`, name, maxCandidates)
		if err != nil {
			return nil, err
		} else if len(keys) == 0 {
			continue
		}
		found, err := s.SessionsByKey(ctx, keys)
		switch {
		case err != nil:
			return nil, err
		case len(keys) > 1:
			return nil, &AmbiguousError{Name: name, Candidates: found}
		case len(found) == 0:
			return nil, fmt.Errorf("session %s is %w; \"vitals scan\" will score it", name, ErrNotScored)
		}
		return &found[0], nil
	}
	return nil, ErrNotFound
}

// Detail adds all that belongs to a session.
func (s *Store) Detail(ctx context.Context, session *scored.Session) (*scored.Detail, error) {
	detail := &scored.Detail{Session: *session}
	err := s.reader.QueryRowContext(ctx, `SELECT source FROM transcripts WHERE session_key = $1`, session.Key).Scan(&detail.Source)
	if err != nil {
		return nil, orNotFound(err)
	}
	if detail.Runs, err = s.Runs(ctx, session.Key); err != nil {
		return nil, err
	}
	if detail.Feedback, err = ratingsOf(ctx, s.reader, session.Key); err != nil {
		return nil, err
	}
	detail.Tags, err = column[string](ctx, s.reader, `SELECT value FROM facets WHERE session_key = $1 AND kind = 'tag' ORDER BY value`, session.Key)
	if err != nil {
		return nil, err
	}
	children, err := column[string](ctx, s.reader,
		`SELECT key FROM sessions WHERE parent_id = $1 AND agent = $2 ORDER BY active_at, key`, session.ID, session.Agent)
	if err != nil {
		return nil, err
	}
	detail.Subagents, err = s.SessionsByKey(ctx, children)
	return detail, err
}

// SessionsByKey returns the scored sessions among keys, in their order.
func (s *Store) SessionsByKey(ctx context.Context, keys []string) ([]scored.Session, error) {
	var sessions []scored.Session
	for chunk := range slices.Chunk(keys, maxListArgs) {
		page, err := s.load(ctx, chunk)
		if err != nil {
			return nil, err
		}
		sessions = append(sessions, page...)
	}
	return sessions, s.addHandles(ctx, sessions)
}

// addHandles names each session so that Find returns it.
func (s *Store) addHandles(ctx context.Context, sessions []scored.Session) error {
	rivals := map[string][]string{} // sorted ids by their indexed prefix
	for i := range sessions {
		session := &sessions[i]
		prefix := string([]rune(session.ID)[:min(scored.MinHandle, utf8.RuneCountInString(session.ID))])
		if rivals[prefix] == nil {
			ids, err := column[string](ctx, s.reader, `SELECT id FROM sessions WHERE substr(id, 1, 8) = $1`, prefix)
			if err != nil {
				return err
			}
			slices.Sort(ids)
			rivals[prefix] = ids
		}
		if session.Handle = scored.Handle(session.ID, rivals[prefix]); session.Handle == "" {
			session.Handle = session.Key
		}
	}
	return nil
}
