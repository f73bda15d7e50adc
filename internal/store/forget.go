package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"time"
)

// ActiveBefore returns the keys of the sessions whose last activity is before
// t. A subagent goes with its parent, if that is stored.
func (s *Store) ActiveBefore(ctx context.Context, t time.Time) ([]string, error) {
	return column[string](ctx, s.reader, `
		SELECT key FROM sessions s WHERE active_at < $1 AND NOT EXISTS (
			SELECT 1 FROM sessions parent
			WHERE substr(parent.id, 1, 8) = substr(s.parent_id, 1, 8) AND parent.id = s.parent_id AND parent.agent = s.agent)`, t.UnixMilli())
}

// Forget removes sessions with their subagents and all that belongs to them,
// and keeps a scan from storing them again. It returns how many it removed.
func (s *Store) Forget(ctx context.Context, keys []string) (removed int, err error) {
	for chunk := range slices.Chunk(keys, maxListArgs) {
		err := s.InTx(ctx, func(tx *sql.Tx) error {
			n, err := s.forgetFamilies(ctx, tx, chunk)
			removed += n
			return err
		})
		if err != nil {
			return removed, fmt.Errorf("forget sessions: %w", err)
		}
	}
	return removed, s.engine.purge(ctx)
}

func (s *Store) forgetFamilies(ctx context.Context, sqlTx *sql.Tx, keys []string) (int, error) {
	tx := newBatchTx(sqlTx)
	keys = slices.Clone(keys)
	names := map[string]string{}
	var locks []string
	for i := 0; i < len(keys); i++ { // keys grows by each session's subagents
		var agent, id, parentID string
		err := sqlTx.QueryRowContext(ctx, `SELECT agent, id, parent_id FROM sessions WHERE key = $1`, keys[i]).Scan(&agent, &id, &parentID)
		if errors.Is(err, sql.ErrNoRows) || names[keys[i]] != "" {
			continue
		} else if err != nil {
			return 0, err
		}
		names[keys[i]] = nameOf(agent, id, parentID)
		children, err := column[string](ctx, tx, `SELECT key FROM sessions WHERE parent_id = $1 AND parent_id <> '' AND agent = $2`, id, agent)
		if err != nil {
			return 0, err
		}
		keys, locks = append(keys, children...), append(locks, names[keys[i]])
	}
	if err := s.engine.lockNames(ctx, sqlTx, locks); err != nil { // or a scan could be saving one of them
		return 0, err
	}

	for key, name := range names {
		_, err := tx.ExecContext(ctx, `
			INSERT INTO forgotten (name, revision, started, model, origin, rules, opening, outline, skeleton)
			SELECT $2, s.revision, coalesce(s.started_at, 0), s.model, t.origin, t.rules, t.opening, t.outline, t.skeleton
			FROM sessions s JOIN transcripts t ON t.session_key = s.key WHERE s.key = $1 ON CONFLICT DO NOTHING`, key, name)
		if err != nil {
			return 0, err
		}
		if err := forgetSpans(ctx, tx, key); err != nil {
			return 0, err
		}
		if _, err := tx.ExecContext(ctx, `DELETE FROM sessions WHERE key = $1`, key); err != nil {
			return 0, err
		}
	}
	return len(names), nil
}

// isForgotten also holds for a later state of a forgotten session, and for a
// subagent that it starts.
func isForgotten(ctx context.Context, tx batchTx, in *Incoming) (forgotten bool, err error) {
	err = eachRow(ctx, tx, `SELECT revision, started, model, origin, rules, opening, outline, skeleton FROM forgotten WHERE name = $1`,
		[]any{in.name()}, func(rows *sql.Rows) error {
			var l lineage
			err := rows.Scan(l.fields()...)
			forgotten = forgotten || in.lineage.relationTo(l) != unrelated
			return err
		})
	if err != nil || forgotten || in.parentID() == "" {
		return forgotten, err
	}
	marks, err := column[string](ctx, tx, `
		SELECT name FROM forgotten WHERE name = $1
		AND NOT EXISTS (SELECT 1 FROM sessions WHERE substr(id, 1, 8) = substr($2, 1, 8) AND id = $2 AND agent = $3)`,
		nameOf(in.facts.Agent, in.parentID(), ""), in.parentID(), in.facts.Agent)
	return len(marks) > 0, err
}
