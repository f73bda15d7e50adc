package web

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestASlowRequestEndsOnlyIfTheDatabaseIsSilent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const honestWork = time.Minute
		started := time.Now()
		ctx, stop := WhileAnswering(t.Context(), func(ctx context.Context) error {
			if time.Since(started) >= honestWork {
				<-ctx.Done()
			}
			return ctx.Err()
		})
		defer stop()
		<-ctx.Done()
		if took := time.Since(started); took < honestWork || took > honestWork+2*silencePatience || !errors.Is(context.Cause(ctx), errSilent) {
			t.Errorf("it ended after %v, because %v", took, context.Cause(ctx))
		}
	})
}
