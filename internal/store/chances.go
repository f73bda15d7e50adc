package store

import (
	"context"
	"database/sql"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/vitals/vitals/scoring"
)

// A Candidate is a scored session that sampling could pick for the judge.
type Candidate struct {
	Key string
	// Score and Band are the deterministic ones.
	Score float64
	Band  scoring.Band
	// Done is set where this judge has its revision's verdict, or has just failed to get it.
	Done bool
}

// Candidates returns the scored sessions that f selects. A failure after
// failedSince counts as done.
func (s *Store) Candidates(ctx context.Context, f Filter, judge JudgeVersion, failedSince time.Time) ([]Candidate, error) {
	var p params
	query := `
		SELECT c.key, plain.score, plain.band, EXISTS (
			SELECT 1 FROM runs deep
			WHERE deep.session_key = c.key AND deep.revision = c.revision
			AND deep.judge_model = ` + p.add(judge.Model) + ` AND deep.prompt_version = ` + p.add(judge.Prompt) + `
			AND (deep.run_mode = 'deep_success' OR deep.run_mode = 'deep_failed' AND deep.finished_at > ` + p.add(failedSince.UnixMilli()) + `))
		FROM canonical c JOIN runs plain ON plain.session_key = c.key AND plain.run_mode = 'deterministic'
		WHERE plain.score IS NOT NULL AND ` + f.where(&p) + ` ORDER BY c.key`
	var candidates []Candidate
	err := eachRow(ctx, s.reader, query, p, func(rows *sql.Rows) error {
		var c Candidate
		err := rows.Scan(&c.Key, &c.Score, &c.Band, &c.Done)
		candidates = append(candidates, c)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("list the sessions to sample: %w", err)
	}
	return candidates, nil
}

// A Draw is one round of sampling.
type Draw struct {
	// Chances has the keys of the sessions, by their chance in this round.
	Chances map[float64][]string
	Picked  []string
}

// SaveDraw adds a round to each session's chance of having been picked at all.
// A rate that weighs each picked session by one over that chance is not skewed
// by the favour that sampling shows to doubtful sessions.
func (s *Store) SaveDraw(ctx context.Context, tx *sql.Tx, d Draw) error {
	if err := s.engine.lockNames(ctx, tx, []string{"chances"}); err != nil {
		return err
	}
	for _, chance := range slices.Sorted(maps.Keys(d.Chances)) {
		for keys := range slices.Chunk(d.Chances[chance], maxListArgs) {
			var p params
			query := `
				INSERT INTO chances (session_key, revision, chance, picked)
				SELECT key, revision, ` + p.add(chance) + `, FALSE FROM sessions WHERE key IN ` + addList(&p, keys) + `
				ON CONFLICT (session_key) DO UPDATE SET
					chance = CASE WHEN chances.revision = excluded.revision THEN 1 - (1 - chances.chance) * (1 - excluded.chance) ELSE excluded.chance END,
					earlier = CASE WHEN chances.revision = excluded.revision THEN chances.chance ELSE 0 END,
					picked = chances.picked AND chances.revision = excluded.revision,
					revision = excluded.revision`
			if _, err := tx.ExecContext(ctx, query, p...); err != nil {
				return fmt.Errorf("save the chances of a sample: %w", err)
			}
		}
	}
	return setPicked(ctx, tx, d.Picked, true)
}

// CutDraw corrects the latest draw for the picks that were withdrawn unsent.
// They are picked no more, and every chance of the round shrinks by their share.
func (s *Store) CutDraw(ctx context.Context, d Draw, unsent []string) error {
	if len(d.Picked) == 0 || len(unsent) == 0 {
		return nil
	}
	sentShare := 1 - float64(len(unsent))/float64(len(d.Picked))
	return s.InTx(ctx, func(tx *sql.Tx) error {
		if err := s.engine.lockNames(ctx, tx, []string{"chances"}); err != nil {
			return err
		}
		for chance, all := range d.Chances {
			for keys := range slices.Chunk(all, maxListArgs) {
				var p params
				query := `UPDATE chances SET chance = 1 - (1 - earlier) * ` + p.add(1-chance*sentShare) + ` WHERE session_key IN ` + addList(&p, keys)
				if _, err := tx.ExecContext(ctx, query, p...); err != nil {
					return fmt.Errorf("correct the chances of a sample: %w", err)
				}
			}
		}
		return setPicked(ctx, tx, unsent, false)
	})
}

func setPicked(ctx context.Context, tx *sql.Tx, all []string, picked bool) error {
	for keys := range slices.Chunk(all, maxListArgs) {
		var p params
		query := `UPDATE chances SET picked = ` + p.add(picked) + ` WHERE session_key IN ` + addList(&p, keys)
		if _, err := tx.ExecContext(ctx, query, p...); err != nil {
			return fmt.Errorf("save a sample: %w", err)
		}
	}
	return nil
}
