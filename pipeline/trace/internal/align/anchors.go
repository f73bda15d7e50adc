package align

import (
	"cmp"
	"slices"
)

// anchors returns the longest rising run of the items that each list has just
// once, as a patience diff does.
func anchors(a, b []Item) []Match {
	inA, inB := placesOfUnique(a), placesOfUnique(b)
	var candidates []Match
	for i, item := range a {
		if j, shared := inB[item.Content]; shared && j >= 0 && inA[item.Content] >= 0 {
			candidates = append(candidates, Match{i, j})
		}
	}

	var ends []int // of the best run of each length
	before := make([]int, len(candidates))
	for i, c := range candidates {
		length, _ := slices.BinarySearchFunc(ends, c.B, func(end, place int) int { return cmp.Compare(candidates[end].B, place) })
		if length > 0 {
			before[i] = ends[length-1]
		}
		if length == len(ends) {
			ends = append(ends, i)
		}
		ends[length] = i
	}
	if len(ends) == 0 {
		return nil
	}
	run := make([]Match, len(ends))
	for i, at := len(run)-1, ends[len(ends)-1]; i >= 0; i, at = i-1, before[at] {
		run[i] = candidates[at]
	}
	return run
}

// placesOfUnique has -1 for a content that occurs again.
func placesOfUnique(items []Item) map[uint64]int {
	places := make(map[uint64]int, len(items))
	for i, item := range items {
		if _, again := places[item.Content]; again {
			i = -1
		}
		places[item.Content] = i
	}
	return places
}
