package trends

// ShareOf returns hits of n with its 95% interval, or nil where n is 0.
func ShareOf(hits, n int) *Interval {
	if n == 0 {
		return nil
	}
	return new(wilson(float64(hits)/float64(n), float64(n)))
}

// MeanOf returns the mean of scores with its 95% interval, or nil for none.
func MeanOf(scores []float64) *Interval {
	var m moments
	for _, score := range scores {
		m.add(score)
	}
	return m.interval()
}
