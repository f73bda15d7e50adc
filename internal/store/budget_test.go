package store_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/internal/testenv"
)

func TestACallWaitsForTheRateAndStopsAtTheBudget(t *testing.T) {
	t.Parallel()
	testenv.OnBothEngines(t, func(t *testing.T, db testenv.Database) {
		testenv.AvoidMidnight(t)
		s, err := store.Open(t.Context(), store.Location{Dir: db.Root, URL: db.URL, Timeout: testenv.Patience})
		if err != nil {
			t.Fatal(err)
		}
		defer s.Close()
		limits := store.Limits{DailyCalls: 100, DailyTokens: 1000, CallsPerMinute: 2, Concurrency: 9}
		call := func(ctx context.Context, reserved, used int) error {
			reservation, err := s.ReserveCall(ctx, limits, "worker", reserved)
			if err != nil {
				return err
			}
			return reservation.Settle(ctx, used)
		}
		if err := errors.Join(call(t.Context(), 900, 300), call(t.Context(), 700, 300)); err != nil {
			t.Fatalf("only the tokens that were used should count: %v", err)
		}
		if err := call(t.Context(), 401, 0); !errors.Is(err, store.ErrOverBudget) {
			t.Errorf("over the tokens: %v", err)
		}

		impatient, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
		defer cancel()
		if err := call(impatient, 1, 1); err == nil || impatient.Err() == nil {
			t.Errorf("a third call in the minute didn't wait: %v", err)
		}
		db.Exec(t, `UPDATE judge_calls SET started_at = started_at - 86400000`)
		if err := call(t.Context(), 1000, 1); err != nil {
			t.Errorf("on the next day: %v", err)
		}
	})
}
