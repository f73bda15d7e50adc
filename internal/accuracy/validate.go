package accuracy

import (
	"cmp"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/vitals/vitals/scoring"
)

const folds = 5

// A Validation says how fitted weights do on sessions that they weren't fitted to.
type Validation struct {
	Before float64
	After  Estimate
	// Gain is After minus Before, with an interval from paired resamples.
	Gain Estimate
}

// CrossValidate scores each sample with weights that were fitted without its
// group, and compares that with start.
func CrossValidate(samples []Sample, start scoring.Weights, free func(signal string) bool) (Validation, error) {
	foldOf := assignFolds(samples)
	heldOut := make([]scoring.Result, len(samples))
	for fold := range folds {
		var training []Sample
		for i := range samples {
			if foldOf[i] != fold {
				training = append(training, samples[i])
			}
		}
		fitted := Fit(training, start, free)
		for i := range samples {
			if foldOf[i] == fold {
				heldOut[i] = samples[i].Score(fitted)
			}
		}
	}
	return validate(samples, scoreAll(samples, start), heldOut)
}

// Validate compares fitted with start, on samples that it wasn't fitted to.
func Validate(samples []Sample, start, fitted scoring.Weights) (Validation, error) {
	return validate(samples, scoreAll(samples, start), scoreAll(samples, fitted))
}

func validate(samples []Sample, byStart, byFitted []scoring.Result) (Validation, error) {
	before, after := rank(samples, scoresOf(byStart)), rank(samples, scoresOf(byFitted))
	if len(before) == 0 {
		return Validation{}, ErrOneOutcome
	}
	v := Validation{Before: before.auroc(nil), After: after.estimate()}
	v.Gain = bootstrap(v.After.Value-v.Before, func(random *rand.Rand) float64 {
		draws := before.resample(random, len(samples))
		return after.auroc(draws) - before.auroc(draws)
	})
	return v, nil
}

// assignFolds deals the groups out in an order that depends only on their names.
func assignFolds(samples []Sample) []int {
	hashes := make([]uint64, len(samples))
	for i := range samples {
		sum := fnv.New64a()
		sum.Write([]byte(cmp.Or(samples[i].Group, samples[i].ID)))
		hashes[i] = sum.Sum64() * 0x9e3779b97f4a7c15 // spreads names that differ only at their end
	}
	groups := slices.Compact(slices.Sorted(slices.Values(hashes)))
	foldOf := make([]int, len(samples))
	for i, hash := range hashes {
		at, _ := slices.BinarySearch(groups, hash)
		foldOf[i] = at % folds
	}
	return foldOf
}

// StandardError is the spread that an estimate's interval implies.
func (e Estimate) StandardError() float64 { return math.Abs(e.High-e.Low) / (2 * 1.96) }
