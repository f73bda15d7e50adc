package store

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/verdict"
)

// SaveRating replaces the person's earlier answer to the same question. Its
// texts must have been redacted. It returns ErrNotFound if the session is gone.
func (s *Store) SaveRating(ctx context.Context, tx *sql.Tx, key string, r scored.Rating) error {
	question := "analysis"
	if r.Verb.IsOutcome() {
		question = "outcome"
	}
	shown, err := toJSON(r.Shown)
	if err != nil {
		return err
	}
	outcome, err := tx.ExecContext(ctx, `
		INSERT INTO feedback (session_key, rater, question, signal, verb, note, rated_at, revision, run_mode, shown, stratum, label_group)
		SELECT key, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12 FROM sessions WHERE key = $1
		ON CONFLICT (session_key, rater, question, signal) DO UPDATE SET
			verb = $5, note = $6, rated_at = $7, revision = $8, run_mode = $9, shown = $10, stratum = $11, label_group = $12`,
		key, r.By, question, r.Signal, r.Verb, r.Note, r.RatedAt.UnixMilli(), r.Revision, r.Mode, shown, r.Stratum, r.Group)
	if err != nil {
		return fmt.Errorf("save the rating: %w", err)
	}
	if written, err := outcome.RowsAffected(); err != nil || written > 0 {
		return err
	}
	return ErrNotFound
}

const ratingColumns = `f.verb, f.signal, f.note, f.rater, f.rated_at, f.revision, f.run_mode, f.shown, f.stratum, f.label_group`

func ratingFields(r *scored.Rating) []any {
	return []any{&r.Verb, &r.Signal, &r.Note, &r.By, intoTime(&r.RatedAt), &r.Revision, &r.Mode, fromJSON{&r.Shown}, &r.Stratum, &r.Group}
}

func ratingsOf(ctx context.Context, db querier, key string) ([]scored.Rating, error) {
	var ratings []scored.Rating
	err := eachRow(ctx, db, `SELECT `+ratingColumns+` FROM feedback f WHERE f.session_key = $1 ORDER BY f.rated_at, f.rater, f.question, f.signal`,
		[]any{key}, func(rows *sql.Rows) error {
			ratings = append(ratings, scored.Rating{})
			return rows.Scan(ratingFields(&ratings[len(ratings)-1])...)
		})
	return ratings, err
}

// An Opinion is all that has been said of one session.
type Opinion struct {
	Key, Revision string
	// Band is the rules' alone. Verdict is the judge's on this revision, or nil.
	Band    scoring.Band
	Verdict verdict.Verdict
	// Ratings can be of earlier revisions too.
	Ratings []scored.Rating
}

// Opinions returns those of the selected sessions that a person or a judge has rated.
func (s *Store) Opinions(ctx context.Context, f Filter) ([]Opinion, error) {
	var opinions []Opinion
	at := map[string]int{}
	var p params
	query := `
		SELECT c.key, c.revision, plain.band, deep.verdict FROM canonical c
		JOIN runs plain ON plain.session_key = c.key AND plain.run_mode = 'deterministic'
		JOIN runs deep ON deep.session_key = c.key AND deep.run_mode = c.run_mode
		WHERE c.key IN (SELECT session_key FROM feedback UNION SELECT session_key FROM runs WHERE run_mode = 'deep_success')
		AND ` + f.where(&p) + ` ORDER BY c.key`
	err := eachRow(ctx, s.reader, query, p, func(rows *sql.Rows) error {
		var o Opinion
		err := rows.Scan(&o.Key, &o.Revision, &o.Band, fromJSON{&o.Verdict})
		at[o.Key], opinions = len(opinions), append(opinions, o)
		return err
	})
	if err == nil {
		err = eachRow(ctx, s.reader, `SELECT `+ratingColumns+`, f.session_key FROM feedback f ORDER BY f.rated_at, f.rater`, nil, func(rows *sql.Rows) error {
			var r scored.Rating
			var key string
			err := rows.Scan(append(ratingFields(&r), &key)...)
			if i, selected := at[key]; selected {
				opinions[i].Ratings = append(opinions[i].Ratings, r)
			}
			return err
		})
	}
	if err != nil {
		return nil, fmt.Errorf("read the ratings: %w", err)
	}
	return opinions, nil
}
