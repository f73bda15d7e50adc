package store

import (
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/scoring"
)

// Bookkeeping is what an export needs of a session beyond its detail and transcript.
type Bookkeeping struct {
	Origin   string    `json:"origin"`
	Rules    string    `json:"rules"`
	ActiveAt time.Time `json:"active_at"`
	// Chance and Picked are sampling's, for the current revision.
	Chance float64 `json:"chance,omitzero"`
	Picked bool    `json:"picked,omitzero"`
}

// Bookkeeping returns a session's.
func (s *Store) Bookkeeping(ctx context.Context, key string) (b Bookkeeping, err error) {
	err = s.reader.QueryRowContext(ctx, `
		SELECT t.origin, t.rules, s.active_at, coalesce(c.chance, 0), coalesce(c.picked, FALSE)
		FROM sessions s JOIN transcripts t ON t.session_key = s.key
		LEFT JOIN chances c ON c.session_key = s.key AND c.revision = s.revision WHERE s.key = $1`,
		key).Scan(&b.Origin, &b.Rules, intoTime(&b.ActiveAt), &b.Chance, &b.Picked)
	return b, orNotFound(err)
}

// Restore gives a saved session the deep runs, ratings and chance that an
// export has for it, except where the store has newer ones. Its verdict must
// then be scored again.
func (s *Store) Restore(ctx context.Context, sqlTx *sql.Tx, key string, from *scored.Detail, b Bookkeeping) error {
	tx := newBatchTx(sqlTx)
	var revision string
	var generation int64
	if err := sqlTx.QueryRowContext(ctx, `SELECT revision, generation FROM sessions WHERE key = $1`, key).Scan(&revision, &generation); err != nil {
		return err
	}
	for _, run := range from.Runs {
		newer, err := column[string](ctx, tx, `SELECT run_mode FROM runs WHERE session_key = $1 AND run_mode = $2 AND finished_at >= $3`,
			key, run.Mode, run.FinishedAt.UnixMilli())
		if err != nil {
			return err
		}
		if run.Mode == scored.Deterministic || run.Judging == nil || len(newer) > 0 {
			continue
		}
		of := NewRun{key: key, revision: run.Revision, result: scoring.Result{Score: run.Score, Band: scoring.None}}
		if run.Revision == revision {
			of.generation = generation
		}
		if err := saveDeepRun(ctx, tx, of, run); err != nil {
			return err
		}
	}

	stored, err := ratingsOf(ctx, tx, key)
	for _, r := range from.Feedback {
		if !slices.ContainsFunc(stored, func(own scored.Rating) bool {
			return own.By == r.By && own.Signal == r.Signal && own.Verb.IsOutcome() == r.Verb.IsOutcome() && !own.RatedAt.Before(r.RatedAt)
		}) && err == nil {
			err = s.SaveRating(ctx, sqlTx, key, r)
		}
	}
	if err == nil && b.Chance > 0 {
		_, err = tx.ExecContext(ctx, `INSERT INTO chances (session_key, revision, chance, picked) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`,
			key, from.Revision, min(b.Chance, 1), b.Picked)
	}
	return err
}

// A Tombstone is what is kept of a forgotten session.
type Tombstone struct {
	Name     string `json:"name"`
	Revision string `json:"revision"`
	Started  int64  `json:"started"`
	Model    string `json:"model"`
	Origin   string `json:"origin"`
	Rules    string `json:"rules"`
	Opening  string `json:"opening"`
	Outline  []byte `json:"outline"`
	Skeleton []byte `json:"skeleton"`
}

// Tombstones calls visit with each forgotten session's.
func (s *Store) Tombstones(ctx context.Context, visit func(Tombstone) error) error {
	return eachRow(ctx, s.reader, `SELECT name, revision, started, model, origin, rules, opening, outline, skeleton FROM forgotten ORDER BY name, revision`,
		nil, func(rows *sql.Rows) error {
			var t Tombstone
			return errors.Join(rows.Scan(&t.Name, &t.Revision, &t.Started, &t.Model, &t.Origin, &t.Rules, &t.Opening, &t.Outline, &t.Skeleton), visit(t))
		})
}

// SaveTombstone keeps a scan from storing that session. It removes nothing.
func (s *Store) SaveTombstone(ctx context.Context, t Tombstone) error {
	_, err := s.writer.ExecContext(ctx, `
		INSERT INTO forgotten (name, revision, started, model, origin, rules, opening, outline, skeleton)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) ON CONFLICT DO NOTHING`,
		t.Name, t.Revision, t.Started, t.Model, t.Origin, t.Rules, t.Opening, t.Outline, t.Skeleton)
	return err
}
