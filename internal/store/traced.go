package store

import (
	"context"
	"database/sql"
	"maps"
	"slices"
	"time"
)

// Untraced returns the keys of the main sessions that have rested since t, and
// of which no trace holds the current state.
func (s *Store) Untraced(ctx context.Context, t time.Time) ([]string, error) {
	return column[string](ctx, s.reader, `
		SELECT key FROM sessions s WHERE parent_id = '' AND active_at < $1 AND (
			NOT EXISTS (SELECT 1 FROM traced WHERE trace_key = s.key AND session_key = s.key AND revision = s.revision)
			OR EXISTS (
				SELECT 1 FROM sessions child WHERE child.parent_id = s.id AND child.agent = s.agent
				AND NOT EXISTS (SELECT 1 FROM traced WHERE trace_key = s.key AND session_key = child.key AND revision = child.revision)))
		AND NOT EXISTS (SELECT 1 FROM sessions child WHERE child.parent_id = s.id AND child.agent = s.agent AND child.active_at >= $1)
		ORDER BY active_at DESC, key`, t.UnixMilli())
}

// Revisions returns the current revision of each stored session among keys.
func (s *Store) Revisions(ctx context.Context, keys []string) (map[string]string, error) {
	revisions := map[string]string{}
	for chunk := range slices.Chunk(keys, maxListArgs) {
		var args params
		query := `SELECT key, revision FROM sessions WHERE key IN ` + addList(&args, chunk)
		if err := eachRow(ctx, s.reader, query, args, intoMap(revisions)); err != nil {
			return nil, err
		}
	}
	return revisions, nil
}

// Traced returns the revisions that a session's trace holds, by their sessions' keys.
func (s *Store) Traced(ctx context.Context, key string) (map[string]string, error) {
	revisions := map[string]string{}
	return revisions, eachRow(ctx, s.reader, `SELECT session_key, revision FROM traced WHERE trace_key = $1`, []any{key}, intoMap(revisions))
}

func intoMap(values map[string]string) func(*sql.Rows) error {
	return func(rows *sql.Rows) error {
		var key, value string
		err := rows.Scan(&key, &value)
		values[key] = value
		return err
	}
}

// SetTraced replaces what Traced returns.
func (s *Store) SetTraced(ctx context.Context, key string, revisions map[string]string) error {
	return s.InTx(ctx, func(tx *sql.Tx) error {
		if err := s.engine.lockNames(ctx, tx, []string{key}); err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, `DELETE FROM traced WHERE trace_key = $1`, key); err != nil {
			return err
		}
		for _, member := range slices.Sorted(maps.Keys(revisions)) {
			if _, err := tx.ExecContext(ctx, `INSERT INTO traced VALUES ($1, $2, $3)`, key, member, revisions[member]); err != nil {
				return err
			}
		}
		return nil
	})
}

// TracesOfForgotten returns the keys of the traces that hold a forgotten session.
func (s *Store) TracesOfForgotten(ctx context.Context) ([]string, error) {
	return column[string](ctx, s.reader, `
		SELECT DISTINCT trace_key FROM traced WHERE NOT EXISTS (SELECT 1 FROM sessions WHERE key = traced.session_key)`)
}
