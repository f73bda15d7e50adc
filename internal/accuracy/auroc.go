package accuracy

import (
	"cmp"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"
)

const resamples = 1000

// An Estimate is a figure with its 95% interval.
type Estimate struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

type ranked struct {
	sample int
	value  float64
	good   bool
}

// A ranking has each stratum's samples in rising order. It leaves out strata
// with only one kind of outcome, in which there is nothing to tell apart.
type ranking [][]ranked

func rank(samples []Sample, values []float64) ranking {
	byStratum := map[string][]ranked{}
	for i := range samples {
		byStratum[samples[i].Stratum] = append(byStratum[samples[i].Stratum], ranked{i, values[i], samples[i].Good})
	}
	var strata ranking
	for _, name := range slices.Sorted(maps.Keys(byStratum)) {
		stratum := byStratum[name]
		if slices.ContainsFunc(stratum, func(r ranked) bool { return r.good != stratum[0].good }) {
			slices.SortStableFunc(stratum, func(a, b ranked) int { return cmp.Compare(a.value, b.value) })
			strata = append(strata, stratum)
		}
	}
	return strata
}

// resample draws each stratum anew, and returns how often each of n samples was drawn.
func (r ranking) resample(random *rand.Rand, n int) []float64 {
	draws := make([]float64, n)
	for _, stratum := range r {
		for range stratum {
			draws[stratum[random.IntN(len(stratum))].sample]++
		}
	}
	return draws
}

// auroc averages the strata by size, so that a score earns nothing for telling
// one stratum from another. With nil for draws, each sample counts once.
func (r ranking) auroc(draws []float64) float64 {
	var sum, size float64
	for _, stratum := range r {
		if area := areaOf(stratum, draws); !math.IsNaN(area) {
			sum, size = sum+area*float64(len(stratum)), size+float64(len(stratum))
		}
	}
	return sum / size
}

// areaOf is the share of good-bad pairs in the right order, with ties as half.
func areaOf(sorted []ranked, draws []float64) float64 {
	var wins, good, badBelow float64
	for i := 0; i < len(sorted); {
		var tiedGood, tiedBad float64
		for value := sorted[i].value; i < len(sorted) && sorted[i].value == value; i++ {
			times := 1.0
			if draws != nil {
				times = draws[sorted[i].sample]
			}
			if sorted[i].good {
				tiedGood += times
			} else {
				tiedBad += times
			}
		}
		wins += tiedGood * (badBelow + tiedBad/2)
		good, badBelow = good+tiedGood, badBelow+tiedBad
	}
	return wins / (good * badBelow)
}

func (r ranking) estimate() Estimate {
	n := 0
	for _, stratum := range r {
		for _, member := range stratum {
			n = max(n, member.sample+1)
		}
	}
	return bootstrap(r.auroc(nil), func(random *rand.Rand) float64 { return r.auroc(r.resample(random, n)) })
}

// bootstrap gives value the interval of its resamples. It is seeded, so the
// same data give the same interval.
func bootstrap(value float64, resample func(*rand.Rand) float64) Estimate {
	random := rand.New(rand.NewPCG(1, 1))
	values := make([]float64, 0, resamples)
	for range resamples {
		if v := resample(random); !math.IsNaN(v) {
			values = append(values, v)
		}
	}
	if slices.Sort(values); len(values) == 0 {
		return Estimate{value, value, value}
	}
	return Estimate{value, stat.Quantile(0.025, stat.Empirical, values, nil), stat.Quantile(0.975, stat.Empirical, values, nil)}
}
