package store

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/scoring"
)

// A NewRun is the outcome of scoring one revision of a session.
type NewRun struct {
	key, revision string
	generation    int64
	mode          scored.Mode
	result        scoring.Result
	state         int64 // the version of the weights' state
	judgedAt      int64 // names the verdict that a deep run was scored with
}

// Scored returns the deterministic run of this revision, under that state of the weights.
func (h Head) Scored(result scoring.Result, state int64) NewRun {
	return NewRun{key: h.Key, revision: h.Revision, generation: h.generation, mode: scored.Deterministic, result: result, state: state}
}

// Scored is that of the transcript's head.
func (t *Transcript) Scored(result scoring.Result, state int64) NewRun {
	return Head{Key: t.Key, Revision: t.Revision(), generation: t.generation}.Scored(result, state)
}

// Rescored returns the deep run of this revision, with a new score for its verdict.
func (t *Transcript) Rescored(result scoring.Result, state int64) NewRun {
	run := t.Scored(result, state)
	run.mode, run.judgedAt = scored.DeepSuccess, t.judgedAt
	return run
}

// SaveRuns writes each run over the session's run of that mode. It leaves the
// row alone where that is of a later revision or later weights, or is this very run again.
func (s *Store) SaveRuns(ctx context.Context, tx *sql.Tx, runs []NewRun) error {
	slices.SortFunc(runs, func(a, b NewRun) int { return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(a.mode, b.mode)) }) // one order for everyone, so no deadlock
	ctx, prepared := s.forBatch(ctx), newBatchTx(tx)
	for _, run := range runs {
		if err := saveRun(ctx, prepared, run); err != nil {
			return fmt.Errorf("save the run of session %s: %w", run.key, err)
		}
	}
	return nil
}

func saveRun(ctx context.Context, tx batchTx, run NewRun) error {
	if run.mode == scored.DeepSuccess {
		outcome, err := tx.ExecContext(ctx, `
			UPDATE runs SET score = $3, band = $4, scorer = $5, weights = $6, weights_state = $7
			WHERE session_key = $1 AND run_mode = 'deep_success' AND finished_at = $2
			AND (weights_state < $7 OR weights_state = $7 AND (scorer <> $5 OR weights <> $6))`,
			run.key, run.judgedAt, run.result.Score, run.result.Band, run.result.Scorer, run.result.Weights, run.state)
		return saveFindingsIf(ctx, tx, run, outcome, err)
	}
	outcome, err := tx.ExecContext(ctx, `
		INSERT INTO runs (session_key, run_mode, revision, generation, score, band, scorer, weights, finished_at, weights_state)
		SELECT key, $2, $3, $4, $5, $6, $7, $8, $9, $10 FROM sessions WHERE key = $1
		ON CONFLICT (session_key, run_mode) DO UPDATE SET
			revision = $3, generation = $4, score = $5, band = $6, scorer = $7, weights = $8, finished_at = $9, weights_state = $10
		WHERE runs.generation < $4 OR runs.generation = $4 AND (
			runs.weights_state < $10 OR runs.weights_state = $10 AND (runs.scorer <> $7 OR runs.weights <> $8))`,
		run.key, run.mode, run.revision, run.generation,
		run.result.Score, run.result.Band, run.result.Scorer, run.result.Weights, time.Now().UnixMilli(), run.state)
	return saveFindingsIf(ctx, tx, run, outcome, err)
}

// saveFindingsIf replaces a run's findings if the statement before it wrote the run.
func saveFindingsIf(ctx context.Context, tx batchTx, run NewRun, outcome sql.Result, err error) error {
	if err != nil {
		return err
	}
	if written, err := outcome.RowsAffected(); err != nil || written == 0 {
		return err
	}
	if _, err := tx.ExecContext(ctx, `DELETE FROM findings WHERE session_key = $1 AND run_mode = $2`, run.key, run.mode); err != nil {
		return err
	}
	for position, finding := range run.result.Findings {
		detail, err := json.Marshal(finding, jsontext.AllowInvalidUTF8(true)) // as it is printed without a store
		if err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, `
			INSERT INTO findings (session_key, run_mode, position, signal, points, weak, tool, error, detail)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)`,
			run.key, run.mode, position, finding.Signal, finding.Points, finding.Weak, indexable(finding.Tool), indexable(finding.Error), string(detail))
		if err != nil {
			return err
		}
	}
	return nil
}

// Outdated returns the keys of the sessions whose score is missing, or is not
// of their revision, this scorer and these weights.
func (s *Store) Outdated(ctx context.Context, scorer, weights string) ([]string, error) {
	return column[string](ctx, s.reader, `
		SELECT s.key FROM sessions s
		LEFT JOIN runs r ON r.session_key = s.key AND r.run_mode = 'deterministic'
		WHERE r.session_key IS NULL OR r.generation <> s.generation OR r.scorer <> $1 OR r.weights <> $2
		UNION
		SELECT s.key FROM runs r JOIN sessions s ON s.key = r.session_key AND s.revision = r.revision
		WHERE r.run_mode = 'deep_success' AND (r.scorer <> $1 OR r.weights <> $2)`,
		scorer, weights)
}
