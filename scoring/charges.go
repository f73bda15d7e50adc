package scoring

import (
	"cmp"
	"math"
	"slices"

	"github.com/vitals/vitals/scoring/signals"
)

// maxWeakPoints is what all weak evidence together approaches. It is less than
// the width of the default green band, with room for rounding.
const maxWeakPoints = 14.0

// A charge is a hit with its price.
type charge struct {
	*signals.Hit
	points float64
}

// chargesOf prices the hits of the signals that are on. The precise ones come
// first, and the costliest first among them.
func chargesOf(hits []signals.Hit, w Weights) []charge {
	var precise, weak []charge
	for i := range hits {
		points, on := w.Points[hits[i].Signal]
		switch c := (charge{&hits[i], max(0, min(100, points*hits[i].Strength))}); {
		case on && c.Weak:
			weak = append(weak, c)
		case on:
			precise = append(precise, c)
		}
	}
	costliestFirst := func(a, b charge) int { return cmp.Compare(b.points, a.points) }
	slices.SortStableFunc(precise, costliestFirst)
	slices.SortStableFunc(weak, costliestFirst)
	return append(precise, weak...)
}

// oncePerIncident keeps the costliest charge of each signal, unless a costlier
// precise one tells of the same events.
func oncePerIncident(all []charge) []charge {
	var kept []charge
	told := map[string]bool{}
	for _, c := range all {
		known := 0
		for _, id := range c.Events {
			if told[id] {
				known++
			}
		}
		// A weak hit sums up many events, so one in common is not enough.
		isTold := known > 0 && (!c.Weak || 2*known >= len(c.Events))
		if !isTold && !slices.ContainsFunc(kept, func(k charge) bool { return k.Signal == c.Signal }) {
			kept = append(kept, c)
		}
		if !c.Weak {
			for _, id := range c.Events {
				told[id] = true
			}
		}
	}
	return kept
}

// withJudge adds the judge's charges. Where one tells of an incident that is
// charged already, it costs only what it thinks worse. So a verdict never
// raises a score, and never hides what the rules found.
func withJudge(charges, judged []charge) []charge {
	for _, c := range judged {
		left := 1.0
		for _, earlier := range charges {
			if !c.Weak && !earlier.Weak && slices.ContainsFunc(c.Events, func(id string) bool { return slices.Contains(earlier.Events, id) }) {
				left *= 1 - earlier.points/100
			}
		}
		if left < 1 {
			c.points = 100 * max(0, 1-(1-c.points/100)/max(left, 0.01))
		}
		charges = append(charges, c)
	}
	return charges
}

// shareOut makes each precise charge take its share of what the ones before it
// left, and the weak ones together less than maxWeakPoints of the rest.
func shareOut(charges []charge) {
	left, weak := 1.0, 0.0
	for i := range charges {
		if c := &charges[i]; c.Weak {
			weak += c.points
		} else {
			c.points, left = c.points*left, left*(1-c.points/100)
		}
	}
	for i := range charges {
		if c := &charges[i]; c.Weak && weak > 0 {
			c.points *= left * maxWeakPoints * -math.Expm1(-weak/maxWeakPoints) / weak
		}
	}
}
