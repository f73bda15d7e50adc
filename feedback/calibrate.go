package feedback

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/vitals/vitals/internal/accuracy"
	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/scoring"
)

const (
	minRatings    = 30
	minOfEachKind = 8
	// A smaller gain in AUROC isn't worth a change of everybody's scores.
	minGain = 0.01
	// How many more ratings it takes is reckoned for a gain of at least this.
	likelyGain = 0.02
)

// calibrate returns better weights with the evidence for them, or a *NoProposal.
func calibrate(samples []accuracy.Sample, current scoring.Weights) (fitted scoring.Weights, content scored.ProposalContent, err error) {
	n, bad := len(samples), 0
	for i := range samples {
		if !samples[i].Good {
			bad++
		}
	}
	if missing := max(minRatings-n, max(minOfEachKind-bad, 0)+max(minOfEachKind-(n-bad), 0)); missing > 0 {
		return fitted, content, &NoProposal{
			Reason:  fmt.Sprintf("the sessions rated so far are %d good and %d bad; fitting needs %d, with %d of each kind", n-bad, bad, minRatings, minOfEachKind),
			Ratings: n, MoreRatings: missing,
		}
	}
	everySignal := func(string) bool { return true }
	v, err := accuracy.CrossValidate(samples, current, everySignal)
	if err != nil {
		return fitted, content, &NoProposal{Reason: "no stratum of the ratings has both good and bad sessions", Ratings: n, MoreRatings: minRatings}
	}

	fitted = accuracy.Fit(samples, current, everySignal)
	content = scored.ProposalContent{
		Ratings: n, AUROCBefore: thousandths(v.Before), AUROCAfter: thousandths(v.After.Value),
		Gain: thousandths(v.Gain.Value), GainLow: thousandths(v.Gain.Low), GainHigh: thousandths(v.Gain.High),
	}
	for _, signal := range slices.Sorted(maps.Keys(current.Points)) {
		if fitted.Points[signal] != current.Points[signal] {
			content.Changes = append(content.Changes, scored.WeightChange{Signal: signal, Old: current.Points[signal], New: fitted.Points[signal]})
		}
	}
	// Going from worse than chance up to chance is no gain: noise does that.
	if len(content.Changes) > 0 && v.Gain.Value >= minGain && v.Gain.Low > 0 && v.After.Low > 0.5 {
		return fitted, content, nil
	}
	return fitted, content, explainNoGain(v, n)
}

func explainNoGain(v accuracy.Validation, n int) *NoProposal {
	// An error shrinks with the root of the sample. 2.8 errors show an effect four times in five.
	needed := func(standardError, effect float64) int {
		return roundUp(max(float64(n)*(math.Pow(2.8*standardError/effect, 2)-1), float64(n)/2))
	}
	if v.After.Low <= 0.5 {
		const usefulEdge = 0.1 // over chance
		return &NoProposal{
			Reason:  fmt.Sprintf("even fitted weights rank the rated sessions no better than chance (AUROC %.2f, %.2f to %.2f)", v.After.Value, v.After.Low, v.After.High),
			Ratings: n, MoreRatings: needed(v.After.StandardError(), usefulEdge),
		}
	}
	return &NoProposal{
		Reason: fmt.Sprintf("fitted weights change the AUROC from %.3f by %+.3f (%+.3f to %+.3f), which is too little or within noise",
			v.Before, v.Gain.Value, v.Gain.Low, v.Gain.High),
		Ratings: n, MoreRatings: needed(v.Gain.StandardError(), max(v.Gain.Value, likelyGain)),
	}
}

func thousandths(x float64) float64 { return math.Round(1000*x) / 1000 }

func roundUp(n float64) int { return 10 * int(math.Ceil(n/10)) }
