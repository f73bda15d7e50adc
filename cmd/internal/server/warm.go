package server

import (
	"context"
	"time"

	"github.com/vitals/vitals/cmd/internal/server/dashboard"
	"github.com/vitals/vitals/cmd/internal/server/web"
)

// keepWarm keeps the first pages of a large store from growing old while nobody
// looks. It rests while no session comes, so that an idle server stays idle.
func keepWarm(ctx context.Context, backend *web.Backend) {
	const whileBusy, whileIdle = 5 * time.Minute, time.Hour
	var warmedAt time.Time
	for warmedWith := 0; ; {
		count, err := backend.Store.Count(ctx)
		if err == nil && count >= web.LargeStore && (count != warmedWith || time.Since(warmedAt) > whileIdle) {
			warmedWith, warmedAt = count, time.Now()
			err = web.Contained(func() error { return dashboard.Warm(ctx, backend) })
		}
		if err != nil && ctx.Err() == nil {
			backend.Log.Warn("can't prepare the overview", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(whileBusy):
		}
	}
}
