package accuracy

import (
	"cmp"
	"errors"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/signals"
)

// A Report says how well a score did on labelled sessions.
type Report struct {
	Sessions int `json:"sessions"`
	Bad      int `json:"bad"`
	// Strata counts those that have both kinds of outcome.
	Strata    int      `json:"strata"`
	AUROC     Estimate `json:"auroc"`
	Baselines struct {
		FewerMessages Estimate `json:"fewer_messages"`
		ToolErrorRate Estimate `json:"lower_tool_error_rate"`
	} `json:"baselines"`
	Bands   []BandStats   `json:"bands"`
	Signals []SignalStats `json:"signals"`
}

// BandStats counts the outcomes in one band.
type BandStats struct {
	Band     scoring.Band `json:"band"`
	Sessions int          `json:"sessions"`
	Bad      int          `json:"bad"`
	BadShare *float64     `json:"bad_share"`
}

// SignalStats counts the sessions in which a signal gave a finding, and those
// in which the finding was strong enough to leave green.
type SignalStats struct {
	Signal          string   `json:"signal"`
	Fired           int      `json:"fired"`
	Rate            float64  `json:"rate"`
	Precision       *float64 `json:"precision"`
	Strong          int      `json:"strong"`
	StrongPrecision *float64 `json:"strong_precision"`

	bad, strongBad int
}

// ErrOneOutcome says that there is no good session to compare with a bad one.
var ErrOneOutcome = errors.New("measuring needs both a good and a bad outcome among the matched sessions, within one stratum")

// Measure scores the samples with w and compares that with their labels.
func Measure(samples []Sample, w scoring.Weights) (*Report, error) {
	results := scoreAll(samples, w)
	byScore := rank(samples, scoresOf(results))
	if len(byScore) == 0 {
		return nil, ErrOneOutcome
	}
	r := &Report{Sessions: len(samples), Strata: len(byScore), AUROC: byScore.estimate()}

	messages, errorRates := make([]float64, len(samples)), make([]float64, len(samples))
	for i := range samples {
		messages[i], errorRates[i] = -float64(samples[i].messages), -samples[i].toolErrorRate
		r.Bad += samples[i].badness()
	}
	r.Baselines.FewerMessages = rank(samples, messages).estimate()
	r.Baselines.ToolErrorRate = rank(samples, errorRates).estimate()
	r.Bands, r.Signals = bandStats(samples, results), signalStats(samples, results)
	return r, nil
}

func scoreAll(samples []Sample, w scoring.Weights) []scoring.Result {
	results := make([]scoring.Result, len(samples))
	for i := range samples {
		results[i] = samples[i].Score(w)
	}
	return results
}

// scoresOf gives a session with no score the median, so that abstaining
// neither gains nor loses.
func scoresOf(results []scoring.Result) []float64 {
	var known []float64
	for _, result := range results {
		if result.Score != nil {
			known = append(known, *result.Score)
		}
	}
	median := 0.0
	if slices.Sort(known); len(known) > 0 {
		median = stat.Quantile(0.5, stat.Empirical, known, nil)
	}
	scores := make([]float64, len(results))
	for i, result := range results {
		scores[i] = *cmp.Or(result.Score, &median)
	}
	return scores
}

func (s *Sample) badness() int {
	if s.Good {
		return 0
	}
	return 1
}

func share(part, whole int) *float64 {
	if whole == 0 {
		return nil
	}
	return new(float64(part) / float64(whole))
}

func bandStats(samples []Sample, results []scoring.Result) []BandStats {
	var all []BandStats
	for _, band := range scoring.Bands() {
		stats := BandStats{Band: band}
		for i, result := range results {
			if result.Band == band {
				stats.Sessions, stats.Bad = stats.Sessions+1, stats.Bad+samples[i].badness()
			}
		}
		stats.BadShare = share(stats.Bad, stats.Sessions)
		all = append(all, stats)
	}
	return all
}

func signalStats(samples []Sample, results []scoring.Result) []SignalStats {
	var all []SignalStats
	for _, signal := range signals.All() {
		if signal.Topic == signals.Judge {
			continue
		}
		stats := SignalStats{Signal: signal.Name}
		for i, result := range results {
			at := slices.IndexFunc(result.Findings, func(f scoring.Finding) bool { return f.Signal == signal.Name })
			if at < 0 {
				continue
			}
			stats.Fired, stats.bad = stats.Fired+1, stats.bad+samples[i].badness()
			if !result.Findings[at].Weak {
				stats.Strong, stats.strongBad = stats.Strong+1, stats.strongBad+samples[i].badness()
			}
		}
		all = append(all, stats.withShares(len(samples)))
	}
	slices.SortStableFunc(all, func(a, b SignalStats) int { return cmp.Or(b.Strong-a.Strong, b.Fired-a.Fired) })
	return all
}

func (s SignalStats) withShares(sessions int) SignalStats {
	s.Rate = float64(s.Fired) / float64(sessions)
	s.Precision, s.StrongPrecision = share(s.bad, s.Fired), share(s.strongBad, s.Strong)
	return s
}
