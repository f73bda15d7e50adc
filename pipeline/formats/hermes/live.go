package hermes

import (
	"context"
	"slices"

	"github.com/vitals/vitals/pipeline/formats/internal/sqlitefile"
	"github.com/vitals/vitals/scoring/session"
)

// This file reads part of a state.db, for a caller that follows a running Hermes.

// ReadSession returns the session that has this id, or had it before a
// compaction. It returns nil if the database at path has no message of it.
func ReadSession(ctx context.Context, path, id string) (found *session.Session, err error) {
	pick := func(db *database) ([]chain, error) {
		chains, err := db.chains(ctx)
		return slices.DeleteFunc(chains, func(c chain) bool { return !slices.Contains(c.ids, id) }), err
	}
	err = readChains(ctx, path, pick, func(s *session.Session) error {
		found = s
		return nil
	})
	return found, err
}

// ReadFamily emits the session that id belongs to, and then its subagents. The
// id can be a subagent's. For an unknown id it emits nothing.
func ReadFamily(ctx context.Context, path, id string, emit func(*session.Session) error) error {
	return readChains(ctx, path, func(db *database) ([]chain, error) {
		chains, err := db.chains(ctx)
		return familyOf(chains, id), err
	}, emit)
}

func familyOf(chains []chain, id string) []chain {
	holding := func(id string) int {
		return slices.IndexFunc(chains, func(c chain) bool { return slices.Contains(c.ids, id) })
	}
	head := holding(id)
	if head < 0 {
		return nil
	}
	for seen := []int{head}; chains[head].parentID != ""; seen = append(seen, head) {
		parent := holding(chains[head].parentID)
		if parent < 0 || slices.Contains(seen, parent) {
			break
		}
		head = parent
	}
	family := []chain{chains[head]}
	for i := 0; i < len(family); i++ { // family grows by each member's subagents
		for at, c := range chains {
			if at != head && c.parentID == family[i].ids[0] {
				family = append(family, c)
			}
		}
	}
	return family
}

// ReadSince emits the sessions that have gained a message since an earlier
// call returned mark. The mark 0 stands for the beginning.
func ReadSince(ctx context.Context, path string, mark int64, emit func(*session.Session) error) (next int64, err error) {
	err = readChains(ctx, path, func(db *database) ([]chain, error) {
		// The mark comes first, so that what is written meanwhile is read again.
		if err := db.QueryRowContext(ctx, `SELECT coalesce(max(id), 0) FROM messages`).Scan(&next); err != nil || next == mark {
			return nil, err
		}
		if next < mark { // the database was replaced, or its newest rows deleted
			mark = 0
		}
		var id string
		changed := map[string]bool{}
		query, targets := db.selection("messages", []column{{"session_id", &id}})
		if err := sqlitefile.EachRow(ctx, db, query+" WHERE id > ?", []any{mark}, targets, func() { changed[id] = true }); err != nil {
			return nil, err
		}
		chains, err := db.chains(ctx)
		return slices.DeleteFunc(chains, func(c chain) bool {
			return !slices.ContainsFunc(c.ids, func(id string) bool { return changed[id] })
		}), err
	}, emit)
	return next, err
}
