package dashboard

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/vitals/vitals/cmd/internal/terminal"
	"github.com/vitals/vitals/pipeline/trends"
	"github.com/vitals/vitals/scoring"
)

// Places in a chart run from 0 to 1, from its left and its top.
const (
	curveTop, curveBottom = 0.04, 0.76
	barsTop               = 0.83
	maxBarWidth           = 0.03
	maxDates              = 7
)

// A scale runs from a round score up to 100.
type scale struct{ Floor float64 }

// scaleOf holds every mean, and the intervals that say something. It reaches
// down to lowest at least, so that noise looks flat.
func scaleOf(rows []trends.Row, lowest float64) scale {
	for _, row := range rows {
		if row.Mean != nil && row.SmallSample {
			lowest = min(lowest, max(row.Mean.Low, row.Mean.Value-10))
		} else if row.Mean != nil {
			lowest = min(lowest, row.Mean.Low)
		}
	}
	return scale{max(10*math.Floor(lowest/10), 0)}
}

// place is 0 at the floor and under it, and 1 at 100.
func (s scale) place(score float64) float64 { return max(score-s.Floor, 0) / (100 - s.Floor) }

// A scoreChart draws the mean score over time, above the sessions by band.
type scoreChart struct {
	Unit                string
	Grid, Limits, Dates []tick
	Columns             []column
	// Curve and Area are paths of the means and their intervals.
	Curve, Area string
	scale
}

type tick struct {
	At   float64
	Name string
}

// A column is one day or week.
type column struct {
	trends.Row
	Name, Link                        string
	Left, Width, X, BarLeft, BarWidth float64
	Y, Low, High                      float64
	Shares, Stack                     shares
	// IsAlone is set where no neighbour has a mean, and so no area shows the interval.
	IsAlone bool

	slot int
}

// newScoreChart takes a trend over time that has rows. link leads to the sessions of some whole days.
func newScoreChart(t *trends.Trend, w scoring.Weights, link func(first, last time.Time) string) *scoreChart {
	c := &scoreChart{Unit: t.By, scale: scaleOf(t.Rows, min(w.Yellow, 70)-1)}
	step := 10.0
	if c.Floor < 40 {
		step = 20
	}
	for score := 100.0; score >= c.Floor; score -= step {
		c.Grid = append(c.Grid, tick{c.y(score), fmt.Sprint(score)})
	}
	c.Limits = []tick{{c.y(w.Green), string(scoring.Yellow)}, {c.y(w.Yellow), string(scoring.Red)}}
	c.addColumns(t.Rows, link)
	c.addPaths()
	return c
}

func (c *scoreChart) y(score float64) float64 {
	return curveBottom - (curveBottom-curveTop)*c.place(score)
}

func (c *scoreChart) addColumns(rows []trends.Row, link func(first, last time.Time) string) {
	days := 1
	if c.Unit == trends.ByWeek {
		days = 7
	}
	first, last := startOf(rows[0]), startOf(rows[len(rows)-1])
	slotOf := func(day time.Time) int { return int(day.Unix()-first.Unix()) / (days * 24 * 60 * 60) }
	layout := "2 Jan"
	if first.Year() != last.Year() {
		layout = "2 Jan 2006"
	}
	slots, most := slotOf(last)+1, 1
	width := 1 / float64(slots)
	for slot := 0; slot < slots; slot += (slots + maxDates - 1) / maxDates {
		c.Dates = append(c.Dates, tick{(float64(slot) + 0.5) * width, first.AddDate(0, 0, slot*days).Format(layout)})
	}

	for _, row := range rows {
		most = max(most, row.Sessions)
	}
	for _, row := range rows {
		day := startOf(row)
		col := column{Row: row, Name: day.Format(layout), Link: link(day, day.AddDate(0, 0, days-1)), Shares: bandShares(row), slot: slotOf(day)}
		col.Left, col.Width, col.BarWidth = float64(col.slot)*width, width, min(0.6*width, maxBarWidth)
		col.X = col.Left + width/2
		col.BarLeft = col.X - col.BarWidth/2
		if m := row.Mean; m != nil {
			col.Y, col.Low, col.High = c.y(m.Value), c.y(m.Low), c.y(m.High)
		}
		height := (1 - barsTop) * float64(row.Sessions) / float64(most)
		for _, part := range col.Shares {
			if part.Count > 0 {
				col.Stack = append(col.Stack, share{Tone: part.Tone, From: 1 - height + part.From*height, Size: part.Size * height})
			}
		}
		c.Columns = append(c.Columns, col)
	}
}

func startOf(row trends.Row) time.Time {
	day, _ := time.Parse(time.DateOnly, row.Key) // as package trends wrote it
	return day
}

// addPaths joins neighbours only: a line across a gap would make up scores.
func (c *scoreChart) addPaths() {
	var curve, area strings.Builder
	for rest := c.Columns; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].follows(rest[n-1]) {
			n++
		}
		run := rest[:n]
		rest = rest[n:]
		if len(run) == 1 {
			run[0].IsAlone = true
			continue
		}
		for i, col := range run {
			lineTo(&curve, i == 0, col.X, col.Y)
			lineTo(&area, i == 0, col.X, col.High)
		}
		for _, col := range slices.Backward(run) {
			lineTo(&area, false, col.X, col.Low)
		}
	}
	c.Curve, c.Area = curve.String(), area.String()
}

func lineTo(path *strings.Builder, isStart bool, x, y float64) {
	command := "L"
	if isStart {
		command = "M"
	}
	fmt.Fprintf(path, "%s%.4f %.4f", command, x, y)
}

func (c column) follows(before column) bool {
	return c.slot == before.slot+1 && c.Mean != nil && before.Mean != nil
}

// Reading is the column in words.
func (c column) Reading() string {
	if c.Mean == nil {
		return c.Name + ": no score"
	}
	return fmt.Sprintf("%s: %.1f (%s) · %s", c.Name, c.Mean.Value, intervalText(c.Mean), c.Shares)
}

// Summary is the chart in words.
func (c *scoreChart) Summary() string {
	first, last := c.Columns[0], c.Columns[len(c.Columns)-1]
	return fmt.Sprintf("The mean score of %s. First, %s. Last, %s. The table below has them all.",
		terminal.Count(len(c.Columns), c.Unit), first.Reading(), last.Reading())
}

func (c *scoreChart) HasSmallSample() bool {
	return slices.ContainsFunc(c.Columns, func(col column) bool { return col.Mean != nil && col.SmallSample })
}

// Radius is that of a point, in pixels.
func (c *scoreChart) Radius() float64 { return min(3, max(1.5, 200*c.Columns[0].Width)) }
