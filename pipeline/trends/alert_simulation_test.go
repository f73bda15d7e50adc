package trends

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"
)

const (
	lookEvery   = 5 * time.Minute
	looksPerDay = int(24 * time.Hour / lookEvery)
)

var dailyWatch = Watch{Window: 24 * time.Hour, Drop: 2}

// A stream is scripted sessions that arrive at random. Most score from 90 to 100.
// A share of them score from 30 to 85, and so 37.5 less on average.
type stream struct {
	perDay float64
	// troubled returns that share on a day.
	troubled func(day int) float64
}

const pointsPerShare = 37.5

func steady(int) float64 { return 0.15 }

// fallsBy returns a share that costs so many more points from the tenth day on.
func fallsBy(points float64) func(int) float64 {
	return func(day int) float64 {
		if day < 10 {
			return steady(day)
		}
		return steady(day) + points/pointsPerShare
	}
}

// alerts has a watch look every five minutes from the eighth day on, and returns
// the day on which each incident began.
func (s stream) alerts(random *rand.Rand, days int) (raised []float64) {
	sums := make([]moments, days*looksPerDay+1) // of all sessions before each look
	between := func(from, to int) moments {
		return moments{sums[to].n - sums[from].n, sums[to].sum - sums[from].sum, sums[to].sumOfSquares - sums[from].sumOfSquares}
	}
	next, seen := 0.0, -1
	var decided [2]moments
	var isRegression bool
	for look := 1; look < len(sums); look++ {
		for sums[look] = sums[look-1]; next < float64(look); next += random.ExpFloat64() * float64(looksPerDay) / s.perDay {
			if random.Float64() < s.troubled(look/looksPerDay) {
				sums[look].add(30 + 55*random.Float64())
			} else {
				sums[look].add(90 + 10*random.Float64())
			}
		}
		split := look - looksPerDay
		if split < baselineWindows*looksPerDay {
			continue
		}
		if sides := [2]moments{between(split-baselineWindows*looksPerDay, split), between(split, look)}; sides != decided { // deciding is slow
			isRegression, decided = dailyWatch.isRegression(sides[0], sides[1]), sides
		}
		switch {
		case isRegression && seen < 0:
			raised, seen = append(raised, float64(look)/float64(looksPerDay)), look
		case isRegression:
			seen = look
		case seen >= 0 && look-seen > looksPerDay && time.Duration(look-seen)*lookEvery > dailyWatch.overAfter(decided[0], decided[1]):
			seen = -1
		}
	}
	return raised
}

func TestAYearOfLooksAtSteadyScoresRarelyAlerts(t *testing.T) {
	t.Parallel()
	for _, perDay := range []float64{30, 300} {
		if raised := (stream{perDay, steady}).alerts(rand.New(rand.NewPCG(1, 2)), 365); len(raised) > 3 {
			t.Errorf("at %v sessions a day: false alarms on the days %.0f", perDay, raised)
		}
	}
}

func TestALastingRegressionIsOneIncidentAndTheNextIsAnother(t *testing.T) {
	t.Parallel()
	twice := func(day int) float64 { return fallsBy(10)(day%30) + float64(day/30)*10/pointsPerShare }
	raised := stream{200, twice}.alerts(rand.New(rand.NewPCG(3, 4)), 60)
	if len(raised) != 2 || math.Floor(raised[0]) != 10 || math.Floor(raised[1]) != 40 {
		t.Errorf("want alerts on the days 10 and 40, got %.1f", raised)
	}
}

// BenchmarkWatch measures alerts, not time.
func BenchmarkWatch(b *testing.B) {
	const years, falls = 10, 100
	for _, perDay := range []float64{20, 100, 1000} {
		b.Run(fmt.Sprint(perDay, " a day"), func(b *testing.B) {
			for b.Loop() {
				random := rand.New(rand.NewPCG(5, 6))
				b.ReportMetric(float64(len(stream{perDay, steady}.alerts(random, years*365)))/years, "false/year")
				for _, points := range []float64{5, 10} {
					var found, repeated float64
					for range falls {
						raised := stream{perDay, fallsBy(points)}.alerts(random, 18)
						if len(raised) > 0 && raised[0] >= 10 && raised[0] < 12 {
							found++
						}
						repeated += float64(max(len(raised)-1, 0))
					}
					b.ReportMetric(100*found/falls, fmt.Sprintf("%%found-of-%v", points))
					b.ReportMetric(100*repeated/falls, fmt.Sprintf("%%repeated-of-%v", points))
				}
			}
		})
	}
}
