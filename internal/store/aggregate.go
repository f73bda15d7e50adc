package store

import (
	"context"
	"database/sql"

	"github.com/vitals/vitals/scoring/verdict"
)

// keyRanges splits the sessions into equal parts, since SQLite gives one query
// one core. Keys are hexadecimal digests.
func keyRanges(column string) []string {
	return []string{
		column + ` >= '0' AND ` + column + ` < '4'`, column + ` >= '4' AND ` + column + ` < '8'`,
		column + ` >= '8' AND ` + column + ` < 'c'`, column + ` >= 'c' AND ` + column + ` < 'g'`,
	}
}

// A Judged is a verdict that counts now.
type Judged struct {
	Verdict verdict.Verdict
	// Chance is that of having been picked, or 0 where a person chose the session.
	Chance float64
}

// Verdicts returns those of the selected sessions.
func (s *Store) Verdicts(ctx context.Context, f Filter) ([]Judged, error) {
	var all []Judged
	var p params
	query := `
		SELECT deep.verdict, coalesce(pick.chance, 0) FROM runs deep CROSS JOIN canonical c
		LEFT JOIN chances pick ON pick.session_key = c.key AND pick.revision = c.revision AND pick.picked
		WHERE deep.run_mode = 'deep_success' AND c.key = deep.session_key AND c.run_mode = 'deep_success' AND ` + f.where(&p)
	err := eachRow(ctx, s.reader, query, p, func(rows *sql.Rows) error {
		var j Judged
		err := rows.Scan(fromJSON{&j.Verdict}, &j.Chance)
		all = append(all, j)
		return err
	})
	return all, err
}

// A PlainScore is a session's deterministic run.
type PlainScore struct {
	Key   string
	Score *float64
	// IsCurrent is false where the run is of another revision, scorer or weights.
	IsCurrent bool
	// Signals has those with more than weak evidence.
	Signals []string
}

// PlainScores returns the deterministic runs of the selected sessions.
func (s *Store) PlainScores(ctx context.Context, f Filter, scorer, weights string) (scores []PlainScore, err error) {
	var p params
	query := `
		SELECT c.key, plain.score, plain.revision = c.revision AND plain.scorer = ` + p.add(scorer) + ` AND plain.weights = ` + p.add(weights) + `, f.signal
		FROM canonical c JOIN runs plain ON plain.session_key = c.key AND plain.run_mode = 'deterministic'
		LEFT JOIN findings f ON f.session_key = c.key AND f.run_mode = 'deterministic' AND NOT f.weak
		WHERE ` + f.where(&p) + ` ORDER BY c.key`
	err = eachRow(ctx, s.reader, query, p, func(rows *sql.Rows) error {
		var score PlainScore
		var signal sql.NullString
		err := rows.Scan(&score.Key, &score.Score, &score.IsCurrent, &signal)
		if len(scores) == 0 || scores[len(scores)-1].Key != score.Key {
			scores = append(scores, score)
		}
		if last := &scores[len(scores)-1]; signal.Valid {
			last.Signals = append(last.Signals, signal.String)
		}
		return err
	})
	return scores, err
}
