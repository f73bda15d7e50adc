package accuracy

import (
	"math"
	"math/rand/v2"
)

// An Agreement says how far two raters agree beyond chance.
type Agreement struct {
	Sessions int `json:"sessions"`
	// Agreed is the share of equal answers. It is nil with no sessions.
	Agreed *float64 `json:"agreed"`
	// Kappa is Cohen's: 1 is full agreement and 0 is chance. It is nil where
	// both raters only ever gave one and the same answer.
	Kappa *Estimate `json:"kappa"`
}

// A Tally counts pairs of yes-or-no answers.
type Tally [2][2]int

// Add counts one pair.
func (t *Tally) Add(first, second bool) {
	index := map[bool]int{true: 1}
	t[index[first]][index[second]]++
}

func (t *Tally) size() int { return t[0][0] + t[0][1] + t[1][0] + t[1][1] }

func (t *Tally) kappa() float64 {
	n := float64(t.size())
	first, second := float64(t[1][0]+t[1][1])/n, float64(t[0][1]+t[1][1])/n
	byChance := first*second + (1-first)*(1-second)
	return (float64(t[0][0]+t[1][1])/n - byChance) / (1 - byChance)
}

// Agreement returns the tally's kappa with a bootstrap interval.
func (t *Tally) Agreement() Agreement {
	n := t.size()
	a := Agreement{Sessions: n, Agreed: share(t[0][0]+t[1][1], n)}
	if math.IsNaN(t.kappa()) {
		return a
	}
	a.Kappa = new(bootstrap(t.kappa(), func(random *rand.Rand) float64 {
		// Half a session in each cell, or a few that all agree would look certain.
		const prior = 0.5
		var resample Tally
		for range n {
			at := random.Float64() * (float64(n) + 4*prior)
			for cell := range 4 {
				if at -= float64(t[cell/2][cell%2]) + prior; at < 0 {
					resample[cell/2][cell%2]++
					break
				}
			}
		}
		return resample.kappa()
	}))
	a.Kappa.Low, a.Kappa.High = min(a.Kappa.Low, a.Kappa.Value), max(a.Kappa.High, a.Kappa.Value)
	return a
}
