package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/scoring/judge"
)

// The names in judge_totals, besides the deep run modes, whose label is the reason.
const (
	callsTotal  = "calls" // by the index of the first bound that the call kept to
	millisTotal = "milliseconds"
	tokensTotal = "tokens"
)

// CallBounds are the limits in seconds by which calls are counted. Stores hold
// counts by their index, so never change them.
var CallBounds = [...]float64{0.25, 0.5, 1, 2, 4, 8, 15, 30, 60, 120, 300}

// JudgeTotals is what all workers have had the judge do, ever. Forgetting a
// session takes nothing off it.
type JudgeTotals struct {
	// Tries counts the deep runs, and each retry of one, by mode and reason.
	Tries  map[scored.Mode]map[string]int64
	Tokens judge.Usage
	// Calls has a count for each of CallBounds, and one for the slower calls.
	Calls    [len(CallBounds) + 1]int64
	CallTime time.Duration
}

// JudgeTotals reads the totals.
func (s *Store) JudgeTotals(ctx context.Context) (*JudgeTotals, error) {
	t := &JudgeTotals{Tries: map[scored.Mode]map[string]int64{scored.DeepSuccess: {}, scored.DeepFailed: {}, scored.DeepUnavailable: {}}}
	return t, eachRow(ctx, s.reader, `SELECT name, label, value FROM judge_totals`, nil, func(rows *sql.Rows) error {
		var name, label string
		var value int64
		err := rows.Scan(&name, &label, &value)
		switch bound, _ := strconv.Atoi(label); {
		case name == callsTotal:
			t.Calls[min(bound, len(CallBounds))] += value
		case name == millisTotal:
			t.CallTime = time.Duration(value) * time.Millisecond
		case name == tokensTotal && label == "input":
			t.Tokens.Input = int(value)
		case name == tokensTotal:
			t.Tokens.Output = int(value)
		case t.Tries[scored.Mode(name)] != nil:
			t.Tries[scored.Mode(name)][label] = value
		}
		return err
	})
}

// CountCall adds a call that reached the endpoint to the totals.
func (s *Store) CountCall(ctx context.Context, used judge.Usage, took time.Duration) error {
	bound := 0
	for bound < len(CallBounds) && took.Seconds() > CallBounds[bound] {
		bound++
	}
	_, err := s.writer.ExecContext(ctx, `
		INSERT INTO judge_totals (name, label, value) VALUES ($1, $2, 1), ($3, '', $4), ($5, 'input', $6), ($5, 'output', $7)`+orAddToTotal,
		callsTotal, strconv.Itoa(bound), millisTotal, took.Milliseconds(), tokensTotal, used.Input, used.Output)
	return err
}

const orAddToTotal = ` ON CONFLICT (name, label) DO UPDATE SET value = judge_totals.value + excluded.value`

// countTry adds a deep run to the totals, and lengthens or ends the streak.
func countTry(ctx context.Context, tx *sql.Tx, run scored.Run) error {
	_, err := tx.ExecContext(ctx, `INSERT INTO judge_totals (name, label, value) VALUES ($1, $2, 1)`+orAddToTotal, run.Mode, run.Reason)
	switch {
	case err != nil:
	case run.Mode == scored.DeepSuccess:
		_, err = tx.ExecContext(ctx, `DELETE FROM judge_streak`)
	case run.Mode == scored.DeepFailed && run.Reason != string(judge.Interrupted): // stopping vitals is not the judge's fault
		_, err = tx.ExecContext(ctx, `
			INSERT INTO judge_streak (id, failures, first_at, last_at, reason) VALUES (1, 1, $1, $1, $2)
			ON CONFLICT (id) DO UPDATE SET failures = judge_streak.failures + 1, last_at = $1, reason = $2`,
			run.FinishedAt.UnixMilli(), run.Reason)
	}
	return err
}

// A Streak is the tries that have failed since the judge's last verdict, on any worker.
type Streak struct {
	Failures int       `json:"failures"`
	First    time.Time `json:"first_at"`
	Last     time.Time `json:"last_at"`
	// Reason is the last failure's, from a fixed list.
	Reason string `json:"reason"`
}

// JudgeStreak returns nil where the last try gave a verdict, or none was made.
func (s *Store) JudgeStreak(ctx context.Context) (*Streak, error) {
	var streak Streak
	err := s.reader.QueryRowContext(ctx, `SELECT failures, first_at, last_at, reason FROM judge_streak`).
		Scan(&streak.Failures, intoTime(&streak.First), intoTime(&streak.Last), &streak.Reason)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("read the judge's failures: %w", err)
	}
	return &streak, nil
}
