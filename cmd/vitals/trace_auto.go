package main

import (
	"context"

	"github.com/vitals/vitals/pipeline"
)

// traceIdle runs after a scan. A trace that can't be written doesn't fail that:
// the sessions are stored, and the next scan tries again.
func (a *app) traceIdle(ctx context.Context, p *pipeline.Pipeline) error {
	if a.demo {
		return nil
	}
	if err := p.TraceIdle(ctx); err != nil && ctx.Err() == nil {
		a.warn("trace.auto: %v", err)
	}
	return ctx.Err()
}
