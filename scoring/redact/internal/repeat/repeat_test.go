package repeat

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestFinderAgreesWithTryingEveryString(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 0))
	// Two letters make for many overlaps and shared prefixes.
	word := func(size int) string {
		b := make([]byte, size)
		for i := range b {
			b[i] = "ab"[random.IntN(2)]
		}
		return string(b)
	}
	for range 500 {
		var strs []string
		for range random.IntN(40) {
			strs = append(strs, word(MinSize+random.IntN(4)))
		}
		text := word(random.IntN(80))

		want := map[int]string{}
		for at := range len(text) {
			for _, s := range strs {
				if strings.HasPrefix(text[at:], s) && len(s) > len(want[at]) {
					want[at] = s
				}
			}
		}
		if got := maps.Collect(NewFinder(slices.Values(strs)).All(text)); !maps.Equal(got, want) {
			t.Fatalf("%q in %q:\n got %v\nwant %v", strs, text, got, want)
		}
	}
}
