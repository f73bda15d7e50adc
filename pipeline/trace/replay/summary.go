package replay

import (
	"maps"
	"slices"

	"github.com/vitals/vitals/pipeline/trends"
)

// A Summary tells a flaky step from a broken one. It leaves out failed runs,
// which say nothing of the model. Its intervals are 95% ones.
type Summary struct {
	Runs           int              `json:"runs"`
	Diverged       int              `json:"diverged"`
	DivergenceRate *trends.Interval `json:"divergence_rate"`
	// Places has the steps at which runs diverged.
	Places []Place `json:"places"`
	// Score spreads the runs' scores. Change is each minus the recording's as
	// far as that run got, so it holds where runs differ in length.
	Score  *Spread `json:"score"`
	Change *Spread `json:"change"`
}

// A Place is a step at which runs diverged.
type Place struct {
	Step     int `json:"step"`
	Diverged int `json:"diverged"`
	// Reached counts the runs that hadn't diverged before.
	Reached int              `json:"reached"`
	Rate    *trends.Interval `json:"rate"`
}

// A Spread describes a sample.
type Spread struct {
	N    int             `json:"n"`
	Min  float64         `json:"min"`
	Max  float64         `json:"max"`
	Mean trends.Interval `json:"mean"`
}

// Summarize sums up runs of one replay.
func Summarize(runs []*Run) Summary {
	var s Summary
	var scores, changes []float64
	places := map[int]int{}
	for _, run := range runs {
		if run.Ending == Failed {
			continue
		}
		if s.Runs++; run.Divergence != nil {
			s.Diverged++
			places[run.Divergence.Step]++
		}
		if score := run.Replayed.Score; score != nil {
			if scores = append(scores, *score); run.Recorded.Score != nil {
				changes = append(changes, *score-*run.Recorded.Score)
			}
		}
	}
	reached := s.Runs
	for _, step := range slices.Sorted(maps.Keys(places)) {
		s.Places = append(s.Places, Place{step, places[step], reached, trends.ShareOf(places[step], reached)})
		reached -= places[step]
	}
	s.DivergenceRate, s.Score, s.Change = trends.ShareOf(s.Diverged, s.Runs), spreadOf(scores, 0), spreadOf(changes, -100)
	return s
}

func spreadOf(values []float64, least float64) *Spread {
	if len(values) == 0 {
		return nil
	}
	return &Spread{len(values), slices.Min(values), slices.Max(values), trends.MeanOf(values, least, 100)}
}
