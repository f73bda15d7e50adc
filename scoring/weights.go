package scoring

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/vitals/vitals/scoring/signals"
)

// Weights turns hits into points, and scores into bands.
type Weights struct {
	// Points is what each signal costs at full strength. A signal that isn't
	// in the map is switched off.
	Points map[string]float64 `json:"points"`
	// Green and Yellow are the lowest scores of their bands.
	Green  float64 `json:"green"`
	Yellow float64 `json:"yellow"`
}

var defaultWeights = DefaultWeights()

// DefaultWeights returns the weights that vitals ships with.
func DefaultWeights() Weights {
	w := Weights{Points: map[string]float64{}, Green: 85, Yellow: 70}
	for _, signal := range signals.All() {
		w.Points[signal.Name] = signal.Points
	}
	return w
}

// Without returns a copy with the named signals switched off.
func (w Weights) Without(names ...string) Weights {
	w.Points = maps.Clone(w.Points)
	for _, name := range names {
		delete(w.Points, name)
	}
	return w
}

// Version is "default", or else a digest of the weights.
func (w Weights) Version() string {
	if w.Green == defaultWeights.Green && w.Yellow == defaultWeights.Yellow && maps.Equal(w.Points, defaultWeights.Points) {
		return "default"
	}
	sum := sha256.New()
	fmt.Fprintln(sum, w.Green, w.Yellow)
	for _, name := range slices.Sorted(maps.Keys(w.Points)) {
		fmt.Fprintln(sum, name, w.Points[name])
	}
	return fmt.Sprintf("%x", sum.Sum(nil)[:6])
}

// A Band is a range of scores.
type Band string

// The bands. None is for a session with too little in it to score.
const (
	Green  Band = "green"
	Yellow Band = "yellow"
	Red    Band = "red"
	None   Band = "none"
)

// Bands lists the bands from the best down.
func Bands() []Band { return []Band{Green, Yellow, Red, None} }

// Band returns the band of a score.
func (w Weights) Band(score float64) Band {
	switch {
	case score >= w.Green:
		return Green
	case score >= w.Yellow:
		return Yellow
	}
	return Red
}
