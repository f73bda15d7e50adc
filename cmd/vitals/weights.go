package main

import (
	"context"
	"errors"

	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/scoring"
)

// weights returns the weights in force, for a command that works without a
// store: the approved ones if there is a store, else the defaults.
func (a *app) weights(ctx context.Context) scoring.Weights {
	s, err := store.OpenExisting(ctx, a.storeLocation())
	if err == nil {
		defer s.Close()
		learnt, _, readErr := s.Learnt(ctx)
		if err = readErr; err == nil {
			return a.settings.Weights(learnt)
		}
	}
	if !errors.Is(err, store.ErrNoStore) && ctx.Err() == nil {
		a.warn("using the default weights, since approved ones can't be read: %v", err)
	}
	return a.settings.Weights(nil)
}
