package trends

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

const (
	// SmallSample is the number of scored sessions under which a mean says little.
	SmallSample = 10
	// Scores are mostly high with a few far lower, so a sample that happens to
	// have none of those looks surer than it is. Each sample is taken to hold one
	// more session, this far from its mean.
	unseenDeviation = 20.0
)

// An Interval is a figure with the range that it probably lies in.
type Interval struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

type moments struct{ n, sum, sumOfSquares float64 }

func (m *moments) add(score float64) {
	m.n, m.sum, m.sumOfSquares = m.n+1, m.sum+score, m.sumOfSquares+score*score
}

func (m moments) mean() float64 { return m.sum / m.n }

func (m moments) variance() float64 {
	return (max(m.sumOfSquares-m.sum*m.mean(), 0) + unseenDeviation*unseenDeviation) / m.n
}

func quantile(p, degreesOfFreedom float64) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: max(degreesOfFreedom, 1)}.Quantile(p)
}

// interval returns the mean with its 95% interval, or nil for no scores.
func (m moments) interval() *Interval {
	if m.n == 0 {
		return nil
	}
	margin := quantile(0.975, m.n-1) * math.Sqrt(m.variance()/m.n)
	return &Interval{m.mean(), max(m.mean()-margin, 0), min(m.mean()+margin, 100)}
}

// difference returns b's mean minus a's, with the wider of Welch's and Student's
// intervals. Each end of it holds with the probability oneSided.
func difference(a, b moments, oneSided float64) Interval {
	va, vb := a.variance()/a.n, b.variance()/b.n
	margin := quantile(oneSided, (va+vb)*(va+vb)/(va*va/max(a.n-1, 1)+vb*vb/max(b.n-1, 1))) * math.Sqrt(va+vb)
	// A small side can lack low scores by luck, and the large side shows how likely that is.
	pooled := (a.n*a.variance() + b.n*b.variance()) / (a.n + b.n)
	margin = max(margin, quantile(oneSided, a.n+b.n-2)*math.Sqrt(pooled/a.n+pooled/b.n))
	d := b.mean() - a.mean()
	return Interval{d, d - margin, d + margin}
}

// rise returns how many standard errors the second share lies above the first.
func rise(hits1, n1, hits2, n2 int) float64 {
	pooled := float64(hits1+hits2) / float64(n1+n2)
	if n1 == 0 || n2 == 0 || pooled == 0 || pooled == 1 {
		return 0
	}
	return (float64(hits2)/float64(n2) - float64(hits1)/float64(n1)) / math.Sqrt(pooled*(1-pooled)*(1/float64(n1)+1/float64(n2)))
}

// beyondNoise is the number of standard errors from which a share has moved.
const beyondNoise = 2
