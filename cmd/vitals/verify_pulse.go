package main

import "context"

// verifyPulse verifies path if it is one of Pulse's bundles or an unroll trace,
// and prints the outcome. Else it reports false, and has printed nothing.
func (a *app) verifyPulse(_ context.Context, _ string) (handled bool, err error) { return false, nil }
