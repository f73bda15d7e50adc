package trends

import "math"

// ShareOf returns hits of n with its 95% interval, or nil where n is 0.
func ShareOf(hits, n int) *Interval {
	if n == 0 {
		return nil
	}
	return new(wilson(float64(hits)/float64(n), float64(n)))
}

// MeanOf returns the mean of at least one score, or change in score, with its
// 95% interval, which is held between least and most.
func MeanOf(values []float64, least, most float64) Interval {
	var m moments
	for _, value := range values {
		m.add(value)
	}
	margin := quantile(0.975, m.n-1) * math.Sqrt(m.variance()/m.n)
	return Interval{m.mean(), max(m.mean()-margin, least), min(m.mean()+margin, most)}
}
