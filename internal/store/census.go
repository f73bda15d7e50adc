package store

import (
	"context"
	"database/sql"
	"fmt"
	"time"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/scoring"
)

// A Census counts sessions by their canonical scores. Subagents' are left out.
type Census struct {
	Bands map[scoring.Band]int
	// Scores has the number of sessions with each score.
	Scores   map[float64]int
	Findings map[FindingKind]int
}

// A FindingKind is a signal with the strength of its evidence.
type FindingKind struct {
	Signal string
	Weak   bool
}

// Census counts all sessions, and those that were active since a time. It reads
// every one, on one core.
func (s *Store) Census(ctx context.Context, recentSince time.Time) (all, recent Census, err error) {
	for _, c := range []*Census{&all, &recent} {
		*c = Census{map[scoring.Band]int{}, map[float64]int{}, map[FindingKind]int{}}
	}
	const counts = `count(*), count(*) FILTER (WHERE c.active_at >= $1)`
	args := []any{recentSince.UnixMilli()}
	var inAll, inRecent int
	// Joined to '', the parent's id is in no index. By that index, SQLite would jump about the whole table.
	err = eachRow(ctx, s.reader, `SELECT c.band, c.score, `+counts+` FROM canonical c WHERE c.parent_id || '' = '' GROUP BY 1, 2`, args, func(rows *sql.Rows) error {
		var band scoring.Band
		var score sql.NullFloat64
		err := rows.Scan(&band, &score, &inAll, &inRecent)
		all.Bands[band] += inAll
		recent.Bands[band] += inRecent
		if score.Valid {
			all.Scores[score.Float64] += inAll
			recent.Scores[score.Float64] += inRecent
		}
		return err
	})
	if err != nil {
		return all, recent, fmt.Errorf("count the scores: %w", err)
	}
	err = eachRow(ctx, s.reader, `
		SELECT f.signal, f.weak, `+counts+` FROM findings f CROSS JOIN canonical c
		WHERE c.key = f.session_key AND c.run_mode = f.run_mode AND c.parent_id = '' GROUP BY 1, 2`, args, func(rows *sql.Rows) error {
		var kind FindingKind
		err := rows.Scan(&kind.Signal, &kind.Weak, &inAll, &inRecent)
		all.Findings[kind], recent.Findings[kind] = inAll, inRecent
		return err
	})
	if err != nil {
		return all, recent, fmt.Errorf("count the findings: %w", err)
	}
	return all, recent, nil
}

// CountRuns counts the stored runs, subagents' too.
func (s *Store) CountRuns(ctx context.Context) (map[scored.Mode]int, error) {
	return countsBy[scored.Mode](ctx, s.reader, `SELECT run_mode, count(*) FROM runs GROUP BY 1`)
}

// ActiveSince counts the sessions, without subagents', that were active at t or later.
func (s *Store) ActiveSince(ctx context.Context, t time.Time) (n int, err error) {
	err = s.reader.QueryRowContext(ctx, `SELECT count(*) FROM sessions WHERE parent_id = '' AND active_at >= $1`, t.UnixMilli()).Scan(&n)
	return n, err
}

// countsBy returns the result of a query for a key and a count.
func countsBy[K comparable](ctx context.Context, db querier, query string, args ...any) (map[K]int, error) {
	counts := map[K]int{}
	return counts, eachRow(ctx, db, query, args, func(rows *sql.Rows) error {
		var key K
		var count int
		err := rows.Scan(&key, &count)
		counts[key] = count
		return err
	})
}
