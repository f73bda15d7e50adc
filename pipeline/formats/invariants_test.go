package formats_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/vitals/vitals/pipeline/formats/internal/logtest"
)

func TestCuttingALogChangesNoEarlierEventID(t *testing.T) {
	t.Parallel()
	forEachSample(t, func(t *testing.T, s sample) {
		if s.format == "otlp" {
			t.Skip("spans are ordered by their times, not by their lines")
		}
		// A log is the sample's start, then its lines in any order and number.
		lines := s.lines()
		logs := rapid.SliceOfN(rapid.SampledFrom(lines), 1, 20)
		for seed := range 40 {
			log := append(slices.Clone(lines[:2]), logs.Example(seed)...)
			whole := eventIDs(read(t, strings.Join(log, "")))
			for cut := range log {
				for i, ids := range eventIDs(read(t, strings.Join(log[:cut], ""))) {
					if !slices.ContainsFunc(whole, func(all []string) bool { return hasPrefix(all, ids) }) {
						t.Fatalf("seed %d, cut after line %d: session %d has %v, and the whole log %v", seed, cut, i, ids, whole)
					}
				}
			}
		}
	})
}

func eventIDs(r reading) [][]string {
	ids := make([][]string, len(r.Sessions))
	for i, s := range r.Sessions {
		for _, e := range s.Events {
			ids[i] = append(ids[i], e.ID)
		}
	}
	return ids
}

func hasPrefix(all, prefix []string) bool {
	return len(prefix) <= len(all) && slices.Equal(all[:len(prefix)], prefix)
}

func FuzzRead(f *testing.F) {
	for _, s := range samples(f) {
		f.Add(s.log)
		f.Add(indented(s.log))
	}
	f.Fuzz(func(t *testing.T, log string) {
		got, _ := tryRead(t, log) // sessions that came before an error are whole too
		for _, s := range got.Sessions {
			logtest.Storable(t, s)
		}
	})
}
