package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/scoring"
)

// A JudgeVersion is a model with a prompt. Each judges a revision once.
type JudgeVersion struct{ Model, Prompt string }

// SaveDeepRun writes a deep run over the session's
// run of that mode, unless that is of a later revision. The result in of is zero
// unless the run succeeded. The runs of other modes stay, so a failure never destroys a
// success, except for what the same job wrote on an earlier try.
func (s *Store) SaveDeepRun(ctx context.Context, tx *sql.Tx, of NewRun, run scored.Run) error {
	run.FinishedAt = time.Now()
	err := saveDeepRun(ctx, newBatchTx(tx), of, run)
	if err == nil {
		err = countTry(ctx, tx, run)
	}
	if err != nil {
		return fmt.Errorf("save the deep run of session %s: %w", of.key, err)
	}
	return nil
}

func saveDeepRun(ctx context.Context, tx batchTx, of NewRun, run scored.Run) error {
	result := of.result
	truncation, truncationErr := toJSON(run.Truncation)
	answer, answerErr := toJSON(run.Verdict)
	if err := errors.Join(truncationErr, answerErr); err != nil {
		return err
	}
	// A failed call stays on record until a later call replaces it.
	if run.Job != 0 && run.Mode != scored.DeepUnavailable {
		_, err := tx.ExecContext(ctx, `
			DELETE FROM runs WHERE session_key = $1 AND job_id = $2 AND run_mode IN ('deep_failed', 'deep_unavailable')`, of.key, run.Job)
		if err != nil {
			return err
		}
	}
	if run.Mode != scored.DeepSuccess {
		result.Band = scoring.None
	}
	outcome, err := tx.ExecContext(ctx, `
		INSERT INTO runs (
			session_key, run_mode, revision, generation, score, band, scorer, weights, finished_at, cause, reason,
			judge_model, prompt_version, input_tokens, output_tokens, duration_ms, job_id, tries, truncation, verdict, weights_state)
		SELECT key, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20, $21 FROM sessions WHERE key = $1
		ON CONFLICT (session_key, run_mode) DO UPDATE SET
			revision = $3, generation = $4, score = $5, band = $6, scorer = $7, weights = $8, finished_at = $9, cause = $10, reason = $11,
			judge_model = $12, prompt_version = $13, input_tokens = $14, output_tokens = $15, duration_ms = $16,
			job_id = $17, tries = $18, truncation = $19, verdict = $20, weights_state = $21
		WHERE runs.generation <= $4`,
		of.key, run.Mode, of.revision, of.generation, result.Score, result.Band, result.Scorer, result.Weights, run.FinishedAt.UnixMilli(),
		run.Cause, run.Reason, run.Model, run.PromptVersion, run.Tokens.Input, run.Tokens.Output, run.DurationMS,
		run.Job, run.Tries, truncation, answer, of.state)
	return saveFindingsIf(ctx, tx, NewRun{key: of.key, mode: run.Mode, result: result}, outcome, err)
}

// Runs returns a session's runs: the deterministic one, then the others by age.
func (s *Store) Runs(ctx context.Context, key string) ([]scored.Run, error) {
	var runs []scored.Run
	err := eachRow(ctx, s.reader, `
		SELECT r.run_mode, r.revision, r.revision <> s.revision, r.score, r.cause, r.truncation, r.finished_at,
			coalesce(r.reason, ''), coalesce(r.judge_model, ''), coalesce(r.prompt_version, ''),
			coalesce(r.input_tokens, 0), coalesce(r.output_tokens, 0), coalesce(r.duration_ms, 0),
			r.verdict, p.chance, coalesce(r.job_id, 0), coalesce(r.tries, 0)
		FROM runs r JOIN sessions s ON s.key = r.session_key
		LEFT JOIN chances p ON p.session_key = r.session_key AND p.revision = r.revision AND p.picked
		WHERE r.session_key = $1 ORDER BY r.run_mode <> 'deterministic', r.finished_at`,
		[]any{key}, func(rows *sql.Rows) error {
			run := scored.Run{Judging: &scored.Judging{}}
			err := rows.Scan(&run.Mode, &run.Revision, &run.Stale, &run.Score, &run.Cause, fromJSON{&run.Truncation}, intoTime(&run.FinishedAt),
				&run.Reason, &run.Model, &run.PromptVersion, &run.Tokens.Input, &run.Tokens.Output, &run.DurationMS,
				fromJSON{&run.Verdict}, &run.Chance, &run.Job, &run.Tries)
			if run.Mode == scored.Deterministic {
				run.Judging = nil
			}
			runs = append(runs, run)
			return err
		})
	return runs, err
}

// A FailedRun is a deep run that left its session without a verdict.
type FailedRun struct {
	// Key names the session for good, and SessionID for people.
	Key        string      `json:"key"`
	SessionID  string      `json:"session_id"`
	Mode       scored.Mode `json:"run_mode"`
	Reason     string      `json:"reason"`
	Cause      string      `json:"cause"`
	FinishedAt time.Time   `json:"finished_at"`
}

// FailedRuns returns the latest ones that are of their session's current
// revision, and that no verdict has followed.
func (s *Store) FailedRuns(ctx context.Context, limit int) (runs []FailedRun, err error) {
	err = eachRow(ctx, s.reader, `
		SELECT s.key, s.id, r.run_mode, coalesce(r.reason, ''), r.cause, r.finished_at FROM runs r CROSS JOIN sessions s
		WHERE r.cause IS NOT NULL AND s.key = r.session_key AND s.revision = r.revision AND NOT EXISTS (
			SELECT 1 FROM runs judged
			WHERE judged.session_key = r.session_key AND judged.run_mode = 'deep_success' AND judged.finished_at >= r.finished_at)
		ORDER BY r.finished_at DESC LIMIT $1`,
		[]any{limit}, func(rows *sql.Rows) error {
			var run FailedRun
			err := rows.Scan(&run.Key, &run.SessionID, &run.Mode, &run.Reason, &run.Cause, intoTime(&run.FinishedAt))
			runs = append(runs, run)
			return err
		})
	if err != nil {
		return nil, fmt.Errorf("list the failed deep runs: %w", err)
	}
	return runs, nil
}
