package main

import (
	"context"

	"github.com/vitals/vitals/cmd/internal/pulse"
)

// verifyPulse verifies path if it is one of Pulse's bundles or an unroll trace,
// and prints the outcome. Else it reports false, and has printed nothing.
func (a *app) verifyPulse(ctx context.Context, path string) (handled bool, err error) {
	v, handled := pulse.Verify(ctx, path)
	if handled {
		err = a.printVerification(path, v)
	}
	return handled, err
}
