package trends_test

import (
	"math/rand/v2"
	"testing"

	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/internal/testenv/expect"
	"github.com/vitals/vitals/pipeline/trends"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/verdict"
)

// A population is the share of its sessions that are in trouble. As with real
// scores, those lie far below the rest, which lose only a few points.
type population float64

const meanFine, meanTroubled = 95.0, 50.0

var populations = []population{0.03, 0.1, 0.15, 0.25}

func (p population) sample(random *rand.Rand, n int, shift float64) (side trends.Side) {
	for range n {
		score := 100 - 15*(1-max(random.Float64(), random.Float64()))
		if random.Float64() < float64(p) {
			score = 70 - 60*(1-max(random.Float64(), random.Float64()))
		}
		side.Add(scoring.Result{Score: new(max(score+shift, 0))})
	}
	return side
}

// shares runs the gate many times, and returns the share of each result.
func shares(sides func(*rand.Rand) (baseline, candidate trends.Side)) map[string]float64 {
	const runs = 2000
	random, results := rand.New(rand.NewPCG(5, 5)), map[string]float64{}
	for range runs {
		results[trends.Compare(sides(random)).Gate(trends.DefaultTolerance).Result] += 1.0 / runs
	}
	return results
}

func TestGateRarelyFailsOnePopulation(t *testing.T) {
	t.Parallel()
	for _, p := range populations {
		for _, n := range [][2]int{{10, 10}, {30, 30}, {100, 100}, {500, 500}, {10, 300}, {30, 300}, {300, 10}, {300, 30}} {
			got := shares(func(random *rand.Rand) (_, _ trends.Side) {
				return p.sample(random, n[0], 0), p.sample(random, n[1], 0)
			})
			if t.Logf("%.2f in trouble, %v sessions: fails %.3f, passes %.3f", p, n, got[trends.Fail], got[trends.Pass]); got[trends.Fail] > 0.05 {
				t.Error("that fails too often")
			}
		}
	}
}

func TestGateCatchesADropOfTenPoints(t *testing.T) {
	t.Parallel()
	for _, p := range populations {
		for how, dropped := range map[string]func(*rand.Rand) trends.Side{
			"every session is worse": func(random *rand.Rand) trends.Side { return p.sample(random, 100, -10) },
			"more are in trouble":    func(random *rand.Rand) trends.Side { return (p + 10/(meanFine-meanTroubled)).sample(random, 100, 0) },
		} {
			got := shares(func(random *rand.Rand) (_, _ trends.Side) { return p.sample(random, 100, 0), dropped(random) })
			want := 0.9
			if p > 0.2 && how == "more are in trouble" {
				want = 0.85 // with half of a side in trouble, scores spread too widely for 100 sessions
			}
			if t.Logf("%.2f in trouble, %s: fails %.3f", p, how, got[trends.Fail]); got[trends.Fail] < want || got[trends.Pass] > 0.001 {
				t.Error("that is missed too often")
			}
		}
	}
}

func sideOf(n int, score float64, findings ...scoring.Finding) (side trends.Side) {
	for range n {
		side.Add(resultOf(score, findings...))
	}
	return side
}

func TestGateCantTellFromTooLittle(t *testing.T) {
	t.Parallel()
	for name, sides := range map[string][2]trends.Side{
		"three alike":      {sideOf(3, 100), sideOf(3, 100)},
		"three far apart":  {sideOf(3, 100), sideOf(3, 0)},
		"one empty":        {sideOf(100, 100), {}},
		"both empty":       {},
		"none has a score": {sideOf(100, 100), sideOf(100, unscored)},
	} {
		for _, tolerance := range []float64{0, trends.DefaultTolerance, 100} {
			for first := range 2 {
				if g := trends.Compare(sides[first], sides[1-first]).Gate(tolerance); g.Result != trends.Undecided || g.Needed < trends.SmallSample {
					t.Errorf("%s: %+v", name, g)
				}
			}
		}
	}
}

func TestGatePassesOnlyWhileSessionsCanBeScored(t *testing.T) {
	t.Parallel()
	baseline, candidate := sideOf(100, 95), sideOf(100, 95)
	equal(t, trends.Compare(baseline, candidate).Gate(trends.DefaultTolerance).Result, trends.Pass)
	for range 20 {
		candidate.Add(resultOf(unscored))
	}
	equal(t, trends.Compare(baseline, candidate).Gate(trends.DefaultTolerance).Result, trends.Undecided)
}

func TestCompareNamesTheSignalsThatMoved(t *testing.T) {
	t.Parallel()
	same := scoring.Finding{Signal: "same"}
	c := trends.Compare(sideOf(20, 60, same), sideOf(20, 40, same, scoring.Finding{Signal: "loop"}, scoring.Finding{Signal: "faint", Weak: true}))
	equal(t, c.Difference.Value, -20)
	equal(t, c.Signals, []trends.SignalMove{{Signal: "loop", Candidate: 1}})
}

func TestStoredSidesIgnoreTheJudgeAndOldWeights(t *testing.T) {
	withStore(t, func(t *testing.T, f *fixture) {
		f.judge(f.add(made{score: 90}), verdict.Fail, resultOf(10))
		var side, reweighed trends.Side
		expect.NoError(t, side.AddStored(t.Context(), f.Store, store.Filter{}, scoring.DefaultWeights()))
		expect.NoError(t, reweighed.AddStored(t.Context(), f.Store, store.Filter{}, scoring.DefaultWeights().Without("gave_up")))
		c := trends.Compare(side, reweighed)
		equal(t, c.Baseline.Mean.Value, 90)
		equal(t, c.Candidate.Unscored, 1) // scored anew, a lone prompt has no score
	})
}
