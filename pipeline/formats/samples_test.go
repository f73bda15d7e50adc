package formats_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vitals/vitals/pipeline/formats"
	"github.com/vitals/vitals/scoring/session"
)

// oddCharacter stands in the samples wherever a test may spoil a string.
const oddCharacter = `\ufffd`

// A sample is a small clean log in testdata, named for its format.
type sample struct {
	name, format, log string
}

func samples(t testing.TB) []sample {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join("testdata", "*.jsonl"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("no samples: %v", err)
	}
	var all []sample
	for _, path := range paths {
		log, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		name := strings.TrimSuffix(filepath.Base(path), ".jsonl")
		format, _, _ := strings.Cut(name, ".")
		all = append(all, sample{name, format, strings.ReplaceAll(string(log), "\r\n", "\n")})
	}
	return all
}

func forEachSample(t *testing.T, test func(*testing.T, sample)) {
	for _, s := range samples(t) {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			test(t, s)
		})
	}
}

// lines returns the sample's lines, each with its line break.
func (s sample) lines() []string {
	lines := strings.SplitAfter(s.log, "\n")
	return lines[:len(lines)-1]
}

// A reading is all that comes of a log.
type reading struct {
	Report   formats.Report
	Sessions []*session.Session
}

func (r *reading) add(s *session.Session) error {
	r.Sessions = append(r.Sessions, s)
	return nil
}

func tryRead(t *testing.T, log string) (r reading, err error) {
	report, err := formats.Read(t.Context(), strings.NewReader(log), r.add)
	r.Report = report
	return r, err
}

func read(t *testing.T, log string) reading {
	t.Helper()
	r, err := tryRead(t, log)
	if err != nil {
		t.Fatal(err)
	}
	return r
}
