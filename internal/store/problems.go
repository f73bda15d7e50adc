package store

import (
	"context"
	"database/sql"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/vitals/vitals/internal/scored"
)

// A ProblemKey says which findings are the same problem.
type ProblemKey struct {
	Signal string `json:"signal"`
	// Tool and Error are empty unless the problem is a failing tool.
	Tool  string `json:"tool"`
	Error string `json:"error"`
}

// A ProblemSum adds up the findings of one problem.
type ProblemSum struct {
	Sessions int `json:"sessions"`
	// Recent counts the sessions since the time that was asked for.
	Recent int     `json:"recent_sessions"`
	Points float64 `json:"points"`
	// Tokens charges a finding the share of its session's tokens that it took off the score.
	Tokens    float64   `json:"tokens"`
	FirstSeen time.Time `json:"first_seen"`
	LastSeen  time.Time `json:"last_seen"`
}

// ProblemSums has the problems of the selected sessions, and counts those sessions.
type ProblemSums struct {
	Problems         map[ProblemKey]ProblemSum
	Sessions, Recent int
}

// isProblem must be spelled as the index findings_of_problems spells it.
const isProblem = `(NOT f.weak OR f.tool <> '')`

// Problems sums up the findings that are more than weak, or name a failing tool.
func (s *Store) Problems(ctx context.Context, f Filter, recentSince time.Time) (*ProblemSums, error) {
	sums := &ProblemSums{Problems: map[ProblemKey]ProblemSum{}}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		var p params
		f := f
		f.Signal = "" // among the sessions that have it, a problem could never grow
		query := `SELECT count(*), count(*) FILTER (WHERE c.active_at >= ` + p.add(recentSince.UnixMilli()) + `) FROM ` + f.table() + ` WHERE ` + f.where(&p)
		return s.reader.QueryRowContext(ctx, query, p...).Scan(&sums.Sessions, &sums.Recent)
	})
	var adding sync.Mutex
	for _, part := range keyRanges("f.session_key") {
		group.Go(func() error {
			var p params
			query := `
				SELECT f.signal, f.tool, f.error, count(*), count(*) FILTER (WHERE c.active_at >= ` + p.add(recentSince.UnixMilli()) + `), sum(f.points),
					sum(f.points / 100 * (c.input_tokens + c.output_tokens + c.cache_read_tokens + c.cache_write_tokens)), min(c.active_at), max(c.active_at)
				FROM findings f CROSS JOIN canonical c
				WHERE ` + isProblem + ` AND ` + part + ` AND c.key = f.session_key AND c.run_mode = f.run_mode AND ` + f.where(&p) + `
				GROUP BY 1, 2, 3`
			return eachRow(ctx, s.reader, query, p, func(rows *sql.Rows) error {
				var key ProblemKey
				var sum ProblemSum
				err := rows.Scan(&key.Signal, &key.Tool, &key.Error, &sum.Sessions, &sum.Recent, &sum.Points, &sum.Tokens, intoTime(&sum.FirstSeen), intoTime(&sum.LastSeen))
				adding.Lock()
				defer adding.Unlock()
				sums.Problems[key] = sum.Plus(sums.Problems[key])
				return err
			})
		})
	}
	if err := group.Wait(); err != nil {
		return nil, fmt.Errorf("sum up findings: %w", err)
	}
	return sums, nil
}

// Plus adds up two sums.
func (a ProblemSum) Plus(b ProblemSum) ProblemSum {
	a.Sessions, a.Recent, a.Points, a.Tokens = a.Sessions+b.Sessions, a.Recent+b.Recent, a.Points+b.Points, a.Tokens+b.Tokens
	if b.Sessions > 0 && b.FirstSeen.Before(a.FirstSeen) {
		a.FirstSeen = b.FirstSeen
	}
	if b.LastSeen.After(a.LastSeen) {
		a.LastSeen = b.LastSeen
	}
	return a
}

// CountFailing counts the selected sessions in which any of the signals found
// the key's error of the key's tool, and the recent ones among them.
func (s *Store) CountFailing(ctx context.Context, f Filter, key ProblemKey, signals []string, recentSince time.Time) (sessions, recent int, err error) {
	var p params
	query := `
		SELECT count(DISTINCT c.key), count(DISTINCT c.key) FILTER (WHERE c.active_at >= ` + p.add(recentSince.UnixMilli()) + `)
		FROM findings f CROSS JOIN canonical c
		WHERE ` + isProblem + ` AND f.signal IN ` + addList(&p, signals) + ` AND f.tool = ` + p.add(key.Tool) + ` AND f.error = ` + p.add(key.Error) + `
		AND c.key = f.session_key AND c.run_mode = f.run_mode AND ` + f.where(&p)
	err = s.reader.QueryRowContext(ctx, query, p...).Scan(&sessions, &recent)
	return sessions, recent, err
}

// Examples returns a few of the selected sessions that a problem cost most.
func (s *Store) Examples(ctx context.Context, f Filter, key ProblemKey, limit int) ([]scored.Session, error) {
	var p params
	query := `
		SELECT c.key FROM findings f CROSS JOIN canonical c
		WHERE ` + isProblem + ` AND f.signal = ` + p.add(key.Signal) + ` AND f.tool = ` + p.add(key.Tool) + ` AND f.error = ` + p.add(key.Error) + `
		AND c.key = f.session_key AND c.run_mode = f.run_mode AND ` + f.where(&p) + `
		ORDER BY f.points DESC, f.session_key DESC LIMIT ` + p.add(limit)
	keys, err := column[string](ctx, s.reader, query, p...)
	if err != nil {
		return nil, fmt.Errorf("find examples of a problem: %w", err)
	}
	return s.SessionsByKey(ctx, keys)
}
