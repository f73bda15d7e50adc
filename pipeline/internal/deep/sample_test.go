package deep

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/scoring"
)

// population has 20 yellow sessions and 180 spotless ones.
func population() []store.Candidate {
	candidates := make([]store.Candidate, 200)
	for i := range candidates {
		candidates[i] = store.Candidate{Key: fmt.Sprint(i), Score: 100, Band: scoring.Green}
		if i < 20 {
			candidates[i].Score, candidates[i].Band = 80, scoring.Yellow
		}
	}
	return candidates
}

func TestSampleHasItsSizeAndPicksEachWithItsStatedChance(t *testing.T) {
	t.Parallel()
	const rounds = 2000
	random := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{1, 10, 60, 199, 500} {
		picks := map[string]float64{}
		var draw store.Draw
		for range rounds {
			if draw = Sample(population(), n, random); len(draw.Picked) != min(n, 200) {
				t.Fatalf("asked for %d, got %d", n, len(draw.Picked))
			}
			for _, key := range draw.Picked {
				picks[key]++
			}
		}
		for chance, keys := range draw.Chances {
			for _, key := range keys {
				if got := picks[key] / rounds; chance <= 0 || math.Abs(got-chance) > 0.05 {
					t.Errorf("n=%d: session %s has the chance %.3f, and was picked %.3f of the time", n, key, chance, got)
				}
			}
		}
		if n == 10 && picks["0"] < 5*picks["199"] {
			t.Errorf("a doubtful session was picked %v times, and a spotless one %v", picks["0"], picks["199"])
		}
	}
}

// The chances are added up over the rounds as the store does it.
func TestWeighingByChanceUndoesTheFavourOverSeveralRounds(t *testing.T) {
	t.Parallel()
	isBad := func(i int) bool { return i < 16 || i >= 186 } // 30 of 200, most of them yellow
	random := rand.New(rand.NewPCG(3, 4))
	const repeats = 500
	var weighed, naive float64
	for range repeats {
		candidates, everPicked := population(), map[string]float64{}
		for range 4 {
			draw := Sample(candidates, 10, random)
			for chance, keys := range draw.Chances {
				for _, key := range keys {
					everPicked[key] = 1 - (1-everPicked[key])*(1-chance)
				}
			}
			for i := range candidates {
				candidates[i].Done = candidates[i].Done || slices.Contains(draw.Picked, candidates[i].Key)
			}
		}
		for i, c := range candidates {
			if c.Done && isBad(i) {
				weighed, naive = weighed+1/everPicked[c.Key]/200/repeats, naive+1.0/40/repeats
			}
		}
	}
	if math.Abs(weighed-0.15) > 0.01 || naive < 0.3 {
		t.Errorf("the true rate is 0.15; weighed %.3f, unweighed %.3f", weighed, naive)
	}
}
