package trends

import (
	"math"
	"slices"

	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/scoring/verdict"
)

// A FailureRate estimates the share of all sessions, judged or not, in which
// the judge would find a fault on one question.
type FailureRate struct {
	Question verdict.Question `json:"question"`
	Rate     Interval         `json:"rate"`
	Judged   int              `json:"judged"`
}

// failureRates lets each sampled session stand for one over its chance, and one
// that a person chose for itself alone. Without a sampled one, there is no estimate.
func failureRates(judged []store.Judged) []FailureRate {
	if !slices.ContainsFunc(judged, func(j store.Judged) bool { return j.Chance > 0 }) {
		return nil
	}
	var rates []FailureRate
	for _, question := range verdict.Questions() {
		var failing, total, squares float64
		for _, j := range judged {
			weight := 1.0
			if j.Chance > 0 {
				weight /= j.Chance
			}
			if total, squares = total+weight, squares+weight*weight; j.Verdict[question].Counts() {
				failing += weight
			}
		}
		// Unequal weights make a sample worth fewer sessions than it has.
		rates = append(rates, FailureRate{question, wilson(failing/total, total*total/squares), len(judged)})
	}
	return rates
}

func wilson(share, n float64) Interval {
	const z = 1.96
	centre, margin := share+z*z/(2*n), z*math.Sqrt(share*(1-share)/n+z*z/(4*n*n))
	return Interval{share, max((centre-margin)/(1+z*z/n), 0), min((centre+margin)/(1+z*z/n), 1)}
}
