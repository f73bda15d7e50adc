package trace

import "github.com/vitals/vitals/scoring/session"

type Pair = pair

// Align lists each event once, a call's result right after it.
func Align(a, b []session.Event) (pairs []Pair) {
	for _, p := range alignSteps(a, b) {
		if pairs = append(pairs, p.event); p.result.A >= 0 || p.result.B >= 0 {
			pairs = append(pairs, p.result)
		}
	}
	return pairs
}
