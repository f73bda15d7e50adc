package accuracy

import (
	"bytes"
	"encoding/csv"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/internal/labels"
	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/pipeline/formats"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/redact"
	"github.com/vitals/vitals/scoring/session"
	"github.com/vitals/vitals/scoring/signals"
)

var update = flag.Bool("update", false, "rewrite reference.json")

func readSamples(t *testing.T, path string) []Sample {
	t.Helper()
	redactor, _ := redact.New(redact.Options{})
	var samples []Sample
	_, err := formats.ReadFile(t.Context(), path, func(s *session.Session) error {
		redacted, err := redactor.Session(s)
		if err == nil {
			samples = append(samples, NewSample(redacted))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return samples
}

type labelledSet struct {
	name    string
	samples []Sample
}

func readPublicSets(t *testing.T) []labelledSet {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(testenv.Shared(t, "labelled"), "*", "labels.tsv"))
	if len(paths) < 2 {
		t.Fatalf("found %d labelled sets", len(paths))
	}
	var sets []labelledSet
	for _, path := range paths {
		table, err := labels.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		set := labelledSet{name: filepath.Base(filepath.Dir(path))}
		for i := range table.Labels {
			table.Labels[i].Stratum = set.name + "/" + table.Labels[i].Stratum
		}
		set.samples = Match(table.Labels, readSamples(t, filepath.Join(filepath.Dir(path), "sessions.jsonl.gz"))).Samples
		if len(set.samples) != len(table.Labels) {
			t.Fatalf("%s: %d of %d labels matched", set.name, len(set.samples), len(table.Labels))
		}
		sets = append(sets, set)
	}
	return sets
}

func samplesOf(sets []labelledSet) (all []Sample) {
	for _, set := range sets {
		all = append(all, set.samples...)
	}
	return all
}

// With -v, this prints the figures of docs/accuracy.md.
func TestAccuracyOnThePublicSets(t *testing.T) {
	t.Parallel()
	sets := readPublicSets(t)
	pooled, err := Measure(samplesOf(sets), scoring.DefaultWeights())
	if err != nil {
		t.Fatal(err)
	}

	t.Run("ranks better than the baselines", func(t *testing.T) {
		var score, messages, errorRate float64
		for _, set := range sets {
			r, err := Measure(set.samples, scoring.DefaultWeights())
			if err != nil || r.AUROC.Value < 0.55 {
				t.Fatalf("%s: %+v, %v", set.name, r, err)
			}
			t.Logf("%-16s %.3f, fewer messages %.3f, tool errors %.3f", set.name, r.AUROC, r.Baselines.FewerMessages.Value, r.Baselines.ToolErrorRate.Value)
			n := float64(len(sets))
			score, messages, errorRate = score+r.AUROC.Value/n, messages+r.Baselines.FewerMessages.Value/n, errorRate+r.Baselines.ToolErrorRate.Value/n
		}
		if t.Logf("mean %.3f, fewer messages %.3f, tool errors %.3f", score, messages, errorRate); score < max(0.67, messages, errorRate) {
			t.Error("the mean is too low")
		}
	})

	t.Run("holds on a set left out of the fitting", func(t *testing.T) {
		// The fit starts from equal weights, which know nothing of the set that is left out.
		equal, isWeak := scoring.DefaultWeights(), map[string]bool{}
		for _, signal := range signals.All() {
			if signal.Tier == signals.Weak {
				equal.Points[signal.Name], isWeak[signal.Name] = 6, true
			}
		}
		mean := 0.0
		for i, set := range sets {
			fitted := Fit(samplesOf(slices.Delete(slices.Clone(sets), i, i+1)), equal, func(signal string) bool { return isWeak[signal] })
			area := aurocOf(set.samples, fitted)
			t.Logf("%-16s %.3f", set.name, area)
			mean += area / float64(len(sets))
		}
		if t.Logf("mean %.3f", mean); mean < 0.67 {
			t.Error("the mean is too low")
		}
	})

	t.Run("rarely calls a good session red", func(t *testing.T) {
		for _, band := range pooled.Bands {
			t.Logf("%-6s %d sessions, %d bad", band.Band, band.Sessions, band.Bad)
			goodShare := float64(band.Sessions-band.Bad) / float64(pooled.Sessions-pooled.Bad)
			if band.Band == scoring.Red && (goodShare > 0.05 || *band.BadShare < 0.75) {
				t.Errorf("%.1f%% of good sessions are red, and %.0f%% of red ones are bad", 100*goodShare, 100**band.BadShare)
			}
		}
	})

	t.Run("is what the signals command says", func(t *testing.T) {
		fired := slices.DeleteFunc(pooled.Signals, func(s SignalStats) bool { return s.Fired == 0 })
		want, err := json.Marshal(referenceFigures{pooled.Sessions, pooled.Bad, fired}, jsontext.WithIndent(" "))
		switch want = append(want, '\n'); {
		case err != nil:
			t.Fatal(err)
		case *update:
			if err := os.WriteFile("reference.json", want, 0o600); err != nil {
				t.Fatal(err)
			}
		case !bytes.Equal(want, referenceJSON):
			t.Error("reference.json is out of date: run go test ./internal/accuracy -update, and check docs/accuracy.md")
		}
	})
}

func TestEveryProbeGetsItsVerdict(t *testing.T) {
	t.Parallel()
	dir := testenv.Shared(t, "probes")
	table, err := os.ReadFile(filepath.Join(dir, "expected.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	reader := csv.NewReader(strings.NewReader(string(table)))
	reader.Comma, reader.LazyQuotes = '\t', true
	rows, err := reader.ReadAll()
	if err != nil || len(rows) < 2 {
		t.Fatalf("%d rows, %v", len(rows), err)
	}
	bands := map[string]scoring.Band{"healthy": scoring.Green, "unhealthy": scoring.Red, "abstain": scoring.None}
	for _, row := range rows[1:] {
		if result := readSamples(t, filepath.Join(dir, row[0]))[0].Score(scoring.DefaultWeights()); result.Band != bands[row[2]] {
			t.Errorf("%s is %s (%s), but got %+v", row[0], row[2], row[3], result)
		}
	}
}
