package accuracy

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/vitals/vitals/internal/labels"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/redact"
	"github.com/vitals/vitals/scoring/session"
)

func labelled(stratum string, outcomes ...bool) []Sample {
	samples := make([]Sample, len(outcomes))
	for i, good := range outcomes {
		samples[i].Label = labels.Label{Stratum: stratum, Good: good}
	}
	return samples
}

func TestAUROCCountsTiesAsHalfAndStaysWithinStrata(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		samples []Sample
		values  []float64
		want    float64
	}{
		"in order":  {labelled("", false, true, true), []float64{1, 2, 3}, 1},
		"reversed":  {labelled("", true, false), []float64{1, 2}, 0},
		"one tie":   {labelled("", false, false, true, true), []float64{1, 2, 2, 3}, 0.875},
		"by strata": {slices.Concat(labelled("a", false, true), labelled("b", true, true, true, false)), []float64{1, 2, 7, 7, 7, 8}, 1.0 / 3},
		"a stratum with one outcome is left out": {
			slices.Concat(labelled("a", false, true), labelled("b", true, true)), []float64{5, 6, 1, 2}, 1,
		},
	} {
		if got := rank(c.samples, c.values).auroc(nil); math.Abs(got-c.want) > 1e-12 {
			t.Errorf("%s: %v, want %v", name, got, c.want)
		}
	}
}

func TestIntervalCoversTheTruthAboutAsOftenAsItSays(t *testing.T) {
	t.Parallel()
	const runs, size = 100, 120
	truth := 0.5 * math.Erfc(-0.5) // of two unit normals, one apart
	random := rand.New(rand.NewPCG(3, 4))
	covered, width := 0, 0.0
	for range runs {
		samples, values := make([]Sample, size), make([]float64, size)
		for i := range samples {
			samples[i].Good, values[i] = i%2 == 0, random.NormFloat64()+float64(1-i%2)
		}
		e := rank(samples, values).estimate()
		if width += (e.High - e.Low) / runs; e.Low <= truth && truth <= e.High {
			covered++
		}
	}
	if covered < 88 || width > 0.2 {
		t.Errorf("covered %d of %d, with a mean width of %.2f", covered, runs, width)
	}
}

// sampleOf makes a session that has failed calls, or a confused person, or neither.
func sampleOf(t *testing.T, id string, failures int, confused bool) Sample {
	t.Helper()
	s := &session.Session{ID: id, Source: "logs/file-" + id + ".json", Events: []session.Event{{ID: "q", Kind: session.Human, Text: "Look it up."}}}
	for i := range 6 {
		outcome := session.OK
		if i%2 == 0 && i/2 < failures {
			outcome = session.Failed
		}
		call := fmt.Sprint("c", i)
		s.Events = append(s.Events, session.Event{ID: call, Kind: session.ToolCall, CallID: call, Tool: "act", Text: call},
			session.Event{ID: call + "r", Kind: session.ToolResult, CallID: call, Outcome: outcome, Text: call})
	}
	s.Events = append(s.Events, session.Event{ID: "a", Kind: session.Assistant, Text: "Here it is."})
	if confused {
		s.Events = append(s.Events, session.Event{ID: "h", Kind: session.Human, Text: "That makes no sense."})
	}
	redactor, _ := redact.New(redact.Options{})
	redacted, err := redactor.Session(s)
	if err != nil {
		t.Fatal(err)
	}
	return NewSample(redacted)
}

func TestMatchByIDPrefixAndFileName(t *testing.T) {
	t.Parallel()
	samples := []Sample{
		sampleOf(t, "session-1", 0, false), sampleOf(t, "session-1", 0, false), sampleOf(t, "session-22", 0, false),
		sampleOf(t, "0f3a9c1e-long-id", 0, false), sampleOf(t, "reused", 1, false), sampleOf(t, "reused", 2, false),
	}
	var table []labels.Label
	for _, id := range []string{"session-1", "session-2", "0f3a9c1e", "file-session-22.json", "reused"} {
		table = append(table, labels.Label{ID: id})
	}
	m := Match(table, samples)
	if len(m.Samples) != 3 || !slices.Equal(m.Unmatched, []string{"session-2"}) || !slices.Equal(m.Ambiguous, []string{"reused"}) {
		t.Errorf("%d matched, unmatched %v, ambiguous %v", len(m.Samples), m.Unmatched, m.Ambiguous)
	}
}

func TestOneKindOfOutcomeIsNoMeasurement(t *testing.T) {
	t.Parallel()
	if _, err := Measure(labelled("", true, true), scoring.DefaultWeights()); !errors.Is(err, ErrOneOutcome) {
		t.Errorf("err = %v", err)
	}
}

func TestFitMovesWeightTowardWhatPredicts(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(5, 6))
	var samples []Sample
	for i := range 300 { // failures predict the outcome, and confusion is noise
		failures := random.IntN(4)
		sample := sampleOf(t, fmt.Sprint(i), failures, random.IntN(2) == 0)
		sample.Good = random.Float64() > 0.1+0.25*float64(failures)
		samples = append(samples, sample)
	}
	start := scoring.DefaultWeights()
	fitted := Fit(samples, start, func(string) bool { return true })
	if before, after := aurocOf(samples, start), aurocOf(samples, fitted); after < before+0.03 {
		t.Errorf("AUROC went from %.3f to %.3f", before, after)
	}
	for signal, points := range start.Points {
		if got := fitted.Points[signal]; got < points/maxFactor-0.1 || got > points*maxFactor+0.1 {
			t.Errorf("%s went from %v to %v", signal, points, got)
		}
	}
	if start.Version() != "default" {
		t.Error("Fit changed its input")
	}
}

// aurocOf is the headline figure of Measure alone. It is NaN where Measure fails.
func aurocOf(samples []Sample, w scoring.Weights) float64 {
	return rank(samples, scoresOf(scoreAll(samples, w))).auroc(nil)
}
