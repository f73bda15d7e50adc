package deep

import (
	"math/rand/v2"
	"slices"

	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/scoring"
)

// randomShare of a sample is spread evenly. Without it, sessions that look fine
// would never be read, and nobody would learn how often that look deceives.
const randomShare = 0.3

// doubt says how much a judge could add to what the rules found.
func doubt(c store.Candidate) float64 {
	switch {
	case c.Band == scoring.Yellow:
		return 8
	case c.Band == scoring.Red: // bad already, but a judge can say how
		return 3
	case c.Score < 93:
		return 5
	case c.Score < 97:
		return 2
	}
	return 0.5
}

// Sample picks n of the candidates that aren't done, or all of them. Each has a
// known chance, which is higher for a doubtful one.
func Sample(candidates []store.Candidate, n int, random *rand.Rand) store.Draw {
	open := slices.DeleteFunc(slices.Clone(candidates), func(c store.Candidate) bool { return c.Done })
	draw := store.Draw{Chances: map[float64][]string{}}
	if len(open) == 0 || n <= 0 {
		return draw
	}
	chanceOf := chances(open, n)
	// Those that are done take part in the books, as if they could be picked again.
	// Otherwise an early pick would forever stand for more sessions than are left.
	for _, c := range candidates {
		draw.Chances[chanceOf(c)] = append(draw.Chances[chanceOf(c)], c.Key)
	}

	// Systematic sampling: lay the chances end to end, and pick at steps of one.
	random.Shuffle(len(open), func(i, j int) { open[i], open[j] = open[j], open[i] })
	const margin = 1e-6 // keeps rounding from losing the last pick
	next, reach := margin+(1-2*margin)*random.Float64(), 0.0
	for _, c := range open {
		if reach += chanceOf(c); reach > next {
			draw.Picked, next = append(draw.Picked, c.Key), next+1
		}
	}
	return draw
}

// chances returns chances that add up to n over the open candidates. What a
// certain pick can't take is shared among the others.
func chances(open []store.Candidate, n int) func(store.Candidate) float64 {
	if n >= len(open) {
		return func(store.Candidate) float64 { return 1 }
	}
	totalDoubt := 0.0
	for _, c := range open {
		totalDoubt += doubt(c)
	}
	size := func(c store.Candidate) float64 {
		return randomShare/float64(len(open)) + (1-randomShare)*doubt(c)/totalDoubt
	}

	scale := float64(n)
	for certain := -1; ; {
		nowCertain, rest := 0, 0.0
		for _, c := range open {
			if scale*size(c) >= 1 {
				nowCertain++
			} else {
				rest += size(c)
			}
		}
		if nowCertain <= certain || nowCertain >= n {
			return func(c store.Candidate) float64 { return min(1, scale*size(c)) }
		}
		certain, scale = nowCertain, float64(n-nowCertain)/rest
	}
}
