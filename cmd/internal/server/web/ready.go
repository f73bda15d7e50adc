package web

import (
	"context"
	"errors"
	"time"
)

// A request that has taken this long asks whether the database is there, and waits as long again.
const silencePatience = 4 * time.Second

var errSilent = errors.New("the database has fallen silent")

// Ready returns nil if the database answers soon.
func (b *Backend) Ready(ctx context.Context) error {
	const patience = 2 * time.Second
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	return b.Store.Ping(ctx)
}

// WhileAnswering returns a context that ends once ping gets no answer. A database
// that hangs gives no error, and a short deadline would also cut off honest work.
func WhileAnswering(ctx context.Context, ping func(context.Context) error) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(silencePatience):
			}
			asking, done := context.WithTimeout(ctx, silencePatience)
			if ping(asking) != nil && asking.Err() != nil {
				cancel(errSilent)
			}
			done()
		}
	}()
	return ctx, func() { cancel(nil) }
}
