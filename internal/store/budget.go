package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"time"
)

const (
	day = 24 * time.Hour
	// Calls stay on record for this long, to show what the judge has cost.
	callRetention = 90 * day
	// Nothing is put off for more than a day. A later time comes from a clock that was ahead.
	longestWait = day + time.Hour
	// How soon to look again whether another call has ended.
	slotPoll = 50 * time.Millisecond
)

// ErrOverBudget is wrapped by the error for a call that today's budget doesn't cover.
var ErrOverBudget = errors.New("the judge's budget for today is used up")

// NextBudget returns when the next day's budget begins.
func NextBudget() time.Time { return time.Now().Truncate(day).Add(day) }

// A PausedError refuses a call to an endpoint that has asked to be left alone.
type PausedError struct{ Until time.Time }

func (e *PausedError) Error() string {
	return "the endpoint asked for no calls until " + e.Until.UTC().Format("Jan 2 15:04 UTC")
}

// PauseCalls keeps all workers from calling an endpoint. It never shortens a pause.
func (s *Store) PauseCalls(ctx context.Context, endpoint string, until time.Time) error {
	_, err := s.writer.ExecContext(ctx, `
		INSERT INTO judge_pauses (endpoint, ends_at) VALUES ($1, $2)
		ON CONFLICT (endpoint) DO UPDATE SET ends_at = $2 WHERE judge_pauses.ends_at NOT BETWEEN $2 AND $3`,
		endpoint, until.UnixMilli(), time.Now().Add(longestWait).UnixMilli())
	return err
}

// CheckPause fails with a *PausedError while an endpoint is to get no calls.
func (s *Store) CheckPause(ctx context.Context, endpoint string) error {
	return checkPause(ctx, s.reader, endpoint)
}

func checkPause(ctx context.Context, db querier, endpoint string) error {
	ends, err := column[int64](ctx, db, `SELECT ends_at FROM judge_pauses WHERE endpoint = $1 AND ends_at > $2 AND ends_at <= $3`,
		endpoint, time.Now().UnixMilli(), time.Now().Add(longestWait).UnixMilli())
	if err != nil || len(ends) == 0 {
		return err
	}
	return &PausedError{time.UnixMilli(ends[0])}
}

// Limits bound the calls to the judge of all workers together.
type Limits struct {
	DailyCalls, DailyTokens     int
	CallsPerMinute, Concurrency int
	// Endpoint is the one whose pause holds.
	Endpoint string
}

// Spend is what the judge has used since midnight UTC.
type Spend struct{ Calls, Tokens int }

// SpentToday counts calls that are still running by what they have reserved.
func (s *Store) SpentToday(ctx context.Context) (Spend, error) { return spentToday(ctx, s.reader) }

func spentToday(ctx context.Context, db querier) (spend Spend, err error) {
	end := NextBudget() // calls that a wrong clock put after it would use up every day until theirs
	err = eachRow(ctx, db, `SELECT count(*), coalesce(sum(tokens), 0) FROM judge_calls WHERE started_at >= $1 AND started_at < $2`,
		[]any{end.Add(-day).UnixMilli(), end.UnixMilli()}, func(rows *sql.Rows) error { return rows.Scan(&spend.Calls, &spend.Tokens) })
	return spend, err
}

// A Reservation is a booked call. It must be settled or released.
type Reservation struct {
	store *Store
	id    string
}

// ReserveCall books a call of up to so many tokens for a worker that has
// announced itself. It waits for the rate and concurrency limits, and fails with
// ErrOverBudget or a *PausedError.
func (s *Store) ReserveCall(ctx context.Context, limits Limits, worker string, tokens int) (*Reservation, error) {
	r := &Reservation{s, rand.Text()}
	for {
		var wait time.Duration
		var booked bool
		err := s.InTx(ctx, func(tx *sql.Tx) (err error) {
			if wait, err = s.waitForCall(ctx, tx, limits, tokens); err != nil || wait > 0 {
				return err
			}
			_, err = tx.ExecContext(ctx, `INSERT INTO judge_calls (id, started_at, tokens, worker) VALUES ($1, $2, $3, $4)`,
				r.id, time.Now().UnixMilli(), tokens, worker)
			booked = err == nil
			return err
		})
		if err != nil {
			if booked { // a commit can succeed, and its answer be lost
				_ = r.Release(context.WithoutCancel(ctx))
			}
			return nil, err
		}
		if wait == 0 {
			return r, nil
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(wait):
		}
	}
}

// waitForCall returns 0 if a call may start now.
func (s *Store) waitForCall(ctx context.Context, tx *sql.Tx, limits Limits, tokens int) (time.Duration, error) {
	if err := s.engine.lockNames(ctx, tx, []string{"judge calls"}); err != nil {
		return 0, err
	}
	now := time.Now()
	if err := checkPause(ctx, tx, limits.Endpoint); err != nil {
		return 0, err
	}
	running, err := s.runningCalls(ctx, tx, now)
	if err != nil {
		return 0, err
	}
	spent, err := spentToday(ctx, tx)
	switch overTokens := spent.Tokens+tokens > limits.DailyTokens; {
	case err != nil:
		return 0, err
	case spent.Calls >= limits.DailyCalls:
		return 0, fmt.Errorf("%w: %d of %d calls; raise judge.daily_calls, or wait for midnight UTC", ErrOverBudget, spent.Calls, limits.DailyCalls)
	case running >= limits.Concurrency, overTokens && running > 0: // those calls may use less than they reserved
		return slotPoll, nil
	case overTokens:
		return 0, fmt.Errorf("%w: %d of %d tokens, and this call may need %d; raise judge.daily_tokens, or wait for midnight UTC",
			ErrOverBudget, spent.Tokens, limits.DailyTokens, tokens)
	}

	// The rate is reached while the Nth latest call is under a minute old.
	starts, err := column[int64](ctx, tx, `
		SELECT started_at FROM judge_calls WHERE started_at > $1 AND started_at <= $2 ORDER BY started_at DESC LIMIT 1 OFFSET $3`,
		now.Add(-time.Minute).UnixMilli(), now.Add(time.Minute).UnixMilli(), limits.CallsPerMinute-1)
	if err != nil || len(starts) == 0 {
		return 0, err
	}
	return max(time.UnixMilli(starts[0]).Add(time.Minute).Sub(now), time.Millisecond), nil
}

// runningCalls leaves out the calls of workers that have died. What they
// reserved stays spent, as the endpoint may have charged for it.
func (s *Store) runningCalls(ctx context.Context, tx *sql.Tx, now time.Time) (int, error) {
	workers, err := column[string](ctx, tx, `SELECT worker FROM judge_calls WHERE started_at > $1 AND worker IS NOT NULL`, now.Add(-day).UnixMilli())
	running := 0
	for _, worker := range workers {
		alive, err := s.engine.isAlive(ctx, tx, worker)
		if err != nil {
			return 0, err
		}
		if alive {
			running++
		}
	}
	return running, err
}

// Settle records the tokens that the call used.
func (r *Reservation) Settle(ctx context.Context, tokens int) error {
	if err := r.end(ctx, `UPDATE judge_calls SET tokens = $2, worker = NULL WHERE id = $1`, r.id, tokens); err != nil {
		return fmt.Errorf("record the judge's tokens: %w", err)
	}
	_, err := r.store.writer.ExecContext(ctx, `DELETE FROM judge_calls WHERE started_at < $1`, time.Now().Add(-callRetention).UnixMilli())
	return err
}

// Release gives a call that sent nothing back to the budget and the rate.
func (r *Reservation) Release(ctx context.Context) error {
	return r.end(ctx, `DELETE FROM judge_calls WHERE id = $1`, r.id)
}

// end goes on trying in the background while the database is away or full, until
// the store is closed. A call that stays open takes up one of the concurrent ones
// for as long as its worker lives.
func (r *Reservation) end(ctx context.Context, statement string, args ...any) error {
	_, err := r.store.writer.ExecContext(ctx, statement, args...)
	if err != nil && IsAway(err) {
		time.AfterFunc(time.Second, func() { _ = r.end(context.WithoutCancel(ctx), statement, args...) })
	}
	return err
}
