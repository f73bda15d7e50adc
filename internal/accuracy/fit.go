package accuracy

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/optimize"

	"github.com/vitals/vitals/scoring"
)

const (
	// pull is the price of moving a weight, per squared logarithm of its change.
	// With it, doubling a weight takes about as much evidence as a handful of sessions.
	pull = 2.0
	// A weight stays within this factor of where it started, and so keeps its sign.
	maxFactor = 3.0
	// However often it is fitted, it stays within this factor of its default.
	maxDrift  = 6.0
	maxPoints = 80.0
	// A smaller change is not worth a person's attention.
	minChange = 0.05
)

// Fit returns weights that suit the samples better than start does, pulled
// toward start. It changes only the signals for which free is true.
//
// The model is a logistic regression of a bad outcome on the logarithm of a
// session's lost points, with an intercept for each stratum. Each signal's
// points are scaled by a factor, and those factors are what is fitted.
func Fit(samples []Sample, start scoring.Weights, free func(signal string) bool) scoring.Weights {
	m := newModel(samples, start, free)
	best := m.minimize()
	// Where the labels say that worse is better, it is the weights that must give way.
	if best != nil && best.X[m.slope()] <= 0 {
		m.holdSlope = true
		best = m.minimize()
	}

	fitted := start
	fitted.Points = maps.Clone(start.Points)
	if best == nil {
		return fitted
	}
	defaults := scoring.DefaultWeights()
	for i, signal := range m.signals {
		if math.Abs(best.X[i]) < minChange {
			continue
		}
		factor := max(1/maxFactor, min(maxFactor, math.Exp(best.X[i])))
		// A weight that a person set beyond the bounds isn't thrown back to them.
		usual, old := defaults.Points[signal], start.Points[signal]
		lowest, highest := min(usual/maxDrift, old), max(min(usual*maxDrift, maxPoints), old)
		fitted.Points[signal] = math.Round(10*max(lowest, min(highest, old*factor))) / 10
	}
	return fitted
}

// A model's parameters are the logarithm of each signal's factor, the slope,
// and each stratum's intercept.
type model struct {
	signals []string
	strata  int
	rows    []row

	holdSlope bool
}

type row struct {
	bad     float64
	stratum int
	fixed   float64 // points of the signals that aren't free
	terms   []term
}

type term struct {
	signal int
	points float64
}

func newModel(samples []Sample, w scoring.Weights, free func(string) bool) *model {
	m := &model{}
	strata := map[string]int{}
	for i, result := range scoreAll(samples, w) {
		if result.Score == nil {
			continue
		}
		if _, seen := strata[samples[i].Stratum]; !seen {
			strata[samples[i].Stratum] = len(strata)
		}
		r := row{bad: float64(samples[i].badness()), stratum: strata[samples[i].Stratum]}
		for _, finding := range result.Findings {
			if !free(finding.Signal) || finding.Points == 0 {
				r.fixed += finding.Points
				continue
			}
			if !slices.Contains(m.signals, finding.Signal) {
				m.signals = append(m.signals, finding.Signal)
			}
			r.terms = append(r.terms, term{slices.Index(m.signals, finding.Signal), finding.Points})
		}
		m.rows = append(m.rows, r)
	}
	m.strata = len(strata)
	return m
}

func (m *model) slope() int { return len(m.signals) }

func (m *model) minimize() *optimize.Result {
	initial := make([]float64, m.slope()+1+m.strata)
	initial[m.slope()] = 1
	problem := optimize.Problem{
		Func: func(x []float64) float64 { return m.loss(x, make([]float64, len(x))) },
		Grad: func(gradient, x []float64) {
			if m.loss(x, gradient); m.holdSlope {
				gradient[m.slope()] = 0
			}
		},
	}
	// A search that stalls has still found the best point so far.
	best, _ := optimize.Minimize(problem, initial, &optimize.Settings{GradientThreshold: 1e-3, MajorIterations: 200}, &optimize.LBFGS{})
	return best
}

// loss returns the penalised negative log-likelihood at x, and fills in its gradient.
func (m *model) loss(x, gradient []float64) float64 {
	const (
		offset   = 2.0  // points; keeps the logarithm from magnifying tenths
		weakPull = 0.01 // keeps the intercept of a stratum with one outcome finite
	)
	loss := 0.0
	factors := make([]float64, len(m.signals))
	for i := range x {
		strength := weakPull
		if i < len(m.signals) {
			strength, factors[i] = pull, math.Exp(x[i])
		}
		loss, gradient[i] = loss+strength*x[i]*x[i], 2*strength*x[i]
	}

	slope := x[m.slope()]
	for _, r := range m.rows {
		lost := offset + r.fixed
		for _, t := range r.terms {
			lost += factors[t.signal] * t.points
		}
		intercept := m.slope() + 1 + r.stratum
		logit := x[intercept] + slope*math.Log(lost)
		loss += max(logit, 0) + math.Log1p(math.Exp(-math.Abs(logit))) - r.bad*logit

		residual := 1/(1+math.Exp(-logit)) - r.bad
		gradient[intercept] += residual
		gradient[m.slope()] += residual * math.Log(lost)
		for _, t := range r.terms {
			gradient[t.signal] += residual * slope * factors[t.signal] * t.points / lost
		}
	}
	return loss
}
