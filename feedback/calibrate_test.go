package feedback

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/vitals/vitals/internal/accuracy"
	"github.com/vitals/vitals/internal/labels"
	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/internal/testenv/script"
	"github.com/vitals/vitals/pipeline/formats"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/redact"
	"github.com/vitals/vitals/scoring/session"
)

func samplesIn(t *testing.T, path string) (samples []accuracy.Sample) {
	t.Helper()
	redactor, _ := redact.New(redact.Options{})
	_, err := formats.ReadFile(t.Context(), path, func(s *session.Session) error {
		redacted, err := redactor.Session(s)
		if err == nil {
			samples = append(samples, accuracy.NewSample(redacted))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return samples
}

// rated returns n samples of one log, all with the same outcome.
func rated(t *testing.T, log *script.Log, n int, good bool) []accuracy.Sample {
	t.Helper()
	samples := slices.Repeat(samplesIn(t, log.Write(t, t.TempDir())), n)
	for i := range samples {
		samples[i].Label = labels.Label{ID: fmt.Sprint(log.ID, good, i), Good: good}
	}
	return samples
}

func TestRatingsThatContradictTheDefaultsGiveAProposal(t *testing.T) {
	t.Parallel()
	// These people mind giving up, and not a false claim, which costs more by default.
	gaveUp := script.New("gave-up").Person("Make the parser accept a trailing comma.").Run("ls", "parser.go").Agent("I give up.")
	contrary := slices.Concat(rated(t, gaveUp, 20, false), rated(t, script.Troubled("claimed"), 20, true))
	for name, samples := range map[string][]accuracy.Sample{
		"among healthy sessions": slices.Concat(contrary, rated(t, script.Healthy("healthy"), 20, true)),
		"alone":                  contrary,
	} {
		t.Run(name, func(t *testing.T) {
			defaults := scoring.DefaultWeights()
			fitted, content, err := calibrate(samples, defaults)
			if err != nil || content.GainLow <= 0 || content.AUROCAfter < 0.95 {
				t.Fatalf("%+v, %v", content, err)
			}
			if len(content.Changes) != 2 || fitted.Points["gave_up"] <= defaults.Points["gave_up"] || fitted.Points[script.FalseClaim] >= defaults.Points[script.FalseClaim] {
				t.Errorf("changes: %+v", content.Changes)
			}
			for _, c := range content.Changes {
				if c.Old != defaults.Points[c.Signal] || c.New < c.Old/3-0.05 || c.New > min(3*c.Old, 80) {
					t.Errorf("out of bounds: %+v", c)
				}
			}
			if _, again, err := calibrate(samples, fitted); err == nil {
				t.Errorf("with nothing left to gain, it proposes %+v", again)
			}
		})
	}
}

func TestAWeightThatAPersonSetMovesOnlyOneStep(t *testing.T) {
	t.Parallel()
	samples := slices.Concat(rated(t, script.Troubled("claimed"), 40, false), rated(t, script.Healthy("healthy"), 40, true))
	for _, points := range []float64{0, 1, 100} {
		start := scoring.DefaultWeights()
		start.Points[script.FalseClaim] = points
		// Each of these sessions is bad, which is no reason to lower the weight.
		if got := accuracy.Fit(samples, start, func(string) bool { return true }).Points[script.FalseClaim]; got < points || got > 3*points {
			t.Errorf("%g became %g", points, got)
		}
	}
}

func TestTooFewRatingsSayHowManyAreNeeded(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ good, bad, more int }{{0, 0, 30}, {10, 9, 11}, {50, 3, 5}, {0, 40, 8}} {
		samples := slices.Concat(rated(t, script.Healthy("good"), c.good, true), rated(t, script.Troubled("bad"), c.bad, false))
		_, _, err := calibrate(samples, scoring.DefaultWeights())
		no, ok := errors.AsType[*NoProposal](err)
		if !ok || no.MoreRatings != c.more || no.Ratings != c.good+c.bad || !strings.Contains(no.Reason, "fitting needs 30, with 8 of each kind") {
			t.Errorf("%+v: got %#v", c, err)
		}
	}
}

// halves splits samples at random, keeping each group together.
func halves(samples []accuracy.Sample, random *rand.Rand) (split [2][]accuracy.Sample) {
	byGroup := map[string][]accuracy.Sample{}
	for _, sample := range samples {
		byGroup[sample.Group] = append(byGroup[sample.Group], sample)
	}
	groups := slices.Sorted(maps.Keys(byGroup))
	for i, at := range random.Perm(len(groups)) {
		split[i%2] = append(split[i%2], byGroup[groups[at]]...)
	}
	return split
}

// With -v, this prints the figures.
func TestLearningOnThePublicSets(t *testing.T) {
	t.Parallel()
	const splits, shuffles = 5, 20
	paths, _ := filepath.Glob(filepath.Join(testenv.Shared(t, "labelled"), "*", "labels.tsv"))
	if len(paths) < 2 {
		t.Fatalf("found %d labelled sets", len(paths))
	}
	defaults := scoring.DefaultWeights()
	var meanLearnt float64
	for _, path := range paths {
		table, err := labels.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		name := filepath.Base(filepath.Dir(path))
		samples := accuracy.Match(table.Labels, samplesIn(t, filepath.Join(filepath.Dir(path), "sessions.jsonl.gz"))).Samples
		random := rand.New(rand.NewPCG(5, 5))

		var before, learnt, adopted, worst float64
		proposals := 0
		for range splits {
			split := halves(samples, random)
			for i, training := range split {
				fitted, _, refusal := calibrate(training, defaults)
				v, err := accuracy.Validate(split[1-i], defaults, fitted)
				if err != nil || v.Gain.High < 0 {
					t.Errorf("%s: worse than the defaults: %.3f, %v", name, v, err)
				}
				before, learnt, worst = before+v.Before/(2*splits), learnt+v.After.Value/(2*splits), min(worst, v.Gain.Value)
				if adopted += v.Before / (2 * splits); refusal == nil {
					proposals, adopted = proposals+1, adopted+v.Gain.Value/(2*splits)
				}
			}
		}
		meanLearnt += learnt / float64(len(paths))
		t.Logf("%-16s defaults %.3f, learnt %.3f (at worst %+.3f), %.3f by proposals alone (%d of %d)", name, before, learnt, worst, adopted, proposals, 2*splits)

		proposals = 0
		for range shuffles {
			random.Shuffle(len(samples), func(i, j int) { samples[i].Good, samples[j].Good = samples[j].Good, samples[i].Good })
			if _, _, err := calibrate(samples, defaults); err == nil {
				proposals++
			}
		}
		if t.Logf("%-16s %d proposals from %d shuffles", name, proposals, shuffles); proposals > shuffles/20 {
			t.Error("that is too many")
		}
	}
	if t.Logf("mean %.3f", meanLearnt); meanLearnt < 0.70 {
		t.Error("the mean is too low")
	}
}
