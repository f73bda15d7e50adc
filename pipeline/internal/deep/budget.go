package deep

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"time"

	"github.com/vitals/vitals/internal/config"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/scoring/judge"
	"github.com/vitals/vitals/scoring/redact"
)

// A budget books a worker's calls to one destination. The judge and live
// replays share its limits.
type budget struct {
	store               *store.Store
	settings            *config.Settings
	worker, destination string
}

// admit waits until a call of so many tokens may start, if check allows it.
// settle must be told how the call went.
func (b budget) admit(ctx context.Context, tokens int, check func() error) (settle func(judge.Usage, *judge.Failure), err error) {
	if err := check(); err != nil {
		return nil, err
	}
	c := b.settings.Judge
	limits := store.Limits{
		DailyCalls: c.DailyCalls, DailyTokens: c.DailyTokens, CallsPerMinute: c.CallsPerMinute, Concurrency: c.Concurrency, Endpoint: b.destination,
	}
	reservation, err := b.store.ReserveCall(ctx, limits, b.worker, tokens)
	if err != nil {
		return nil, asObstacle(err)
	}
	ctx = context.WithoutCancel(ctx)
	if err := check(); err != nil { // consent can be revoked during the wait
		return nil, errors.Join(err, reservation.Release(ctx))
	}
	return func(used judge.Usage, f *judge.Failure) { b.settle(ctx, reservation, used, f) }, nil
}

// settle ignores the store's errors: the reservation then stays spent, which
// errs on the safe side, and the caller itself still waits for Retry-After.
func (b budget) settle(ctx context.Context, reservation *store.Reservation, used judge.Usage, f *judge.Failure) {
	if f != nil && f.Unsent {
		_ = reservation.Release(ctx)
		return
	}
	if f != nil && f.IsPassing() && f.RetryAfter > 0 { // first, since settling lets the next call start
		_ = b.store.PauseCalls(ctx, b.destination, time.Now().Add(f.RetryAfter))
	}
	_ = reservation.Settle(ctx, used.Input+used.Output)
}

// NewRedactor also takes out the endpoints' keys, which needn't look like keys.
func NewRedactor(settings *config.Settings) (*redact.Redactor, error) {
	const minKeyBytes = 8 // local servers take any word as a key
	options := settings.Redact
	for _, key := range []string{settings.Judge.APIKey, settings.Replay.APIKey} {
		if len(key) >= minKeyBytes {
			options.Patterns = append(slices.Clone(options.Patterns), regexp.QuoteMeta(key))
		}
	}
	return redact.New(options)
}
