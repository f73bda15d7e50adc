// Package accuracy measures how well scores tell good outcomes from bad ones,
// and fits weights to known outcomes.
package accuracy

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/vitals/vitals/internal/labels"
	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/redact"
	"github.com/vitals/vitals/scoring/session"
)

// A Sample is what measuring needs of a session.
type Sample struct {
	// Label is set by Match.
	labels.Label
	scoring.Observation
	// Session is nil unless the caller keeps it, for a judge to read.
	Session *redact.Session

	id, revision, fileName string
	messages               int
	toolErrorRate          float64
}

// NewSample runs the rules on a session.
func NewSample(redacted *redact.Session) Sample {
	s := redacted.Content()
	sample := Sample{Observation: scoring.Observe(redacted, nil), id: s.ID, revision: redacted.Revision()}
	sample.fileName, _, _ = strings.Cut(filepath.Base(s.Source), ".")

	results := 0
	for i := range s.Events {
		kind := s.Events[i].Kind
		// A message can hold text and several calls.
		if kind != session.ToolCall || i == 0 || s.Events[i-1].Kind != session.ToolCall && s.Events[i-1].Kind != session.Assistant {
			sample.messages++
		}
		if kind == session.ToolResult {
			results++
		}
	}
	sample.toolErrorRate = float64(s.Counts().FailedToolCalls) / float64(max(results, 1))
	return sample
}

// Matched is the outcome of giving samples their labels.
type Matched struct {
	Samples []Sample `json:"-"`
	// Unmatched has the ids that name no session, and Ambiguous those that name several.
	Unmatched []string `json:"unmatched"`
	Ambiguous []string `json:"ambiguous"`
}

// Match finds each label's session by its id, else by the start of its id,
// else by its file's name.
func Match(table []labels.Label, samples []Sample) Matched {
	samples = slices.Clone(samples)
	slices.SortStableFunc(samples, func(a, b Sample) int { return strings.Compare(a.id+"\x00"+a.revision, b.id+"\x00"+b.revision) })
	byFile := map[string][]Sample{}
	for _, sample := range samples {
		byFile[sample.fileName] = append(byFile[sample.fileName], sample)
	}
	samples = slices.CompactFunc(samples, func(a, b Sample) bool { return a.revision == b.revision }) // copies of one log

	var m Matched
	for _, label := range table {
		found := withID(samples, label.ID)
		if name, _, _ := strings.Cut(filepath.Base(label.ID), "."); len(found) == 0 && name != "" {
			found = byFile[name]
		}
		switch len(found) {
		case 0:
			m.Unmatched = append(m.Unmatched, label.ID)
		case 1:
			sample := found[0]
			sample.Label = label
			m.Samples = append(m.Samples, sample)
		default:
			m.Ambiguous = append(m.Ambiguous, label.ID)
		}
	}
	return m
}

// withID returns up to two samples, which is enough to tell one from several.
func withID(sorted []Sample, id string) []Sample {
	start, exact := slices.BinarySearchFunc(sorted, id, func(s Sample, id string) int { return strings.Compare(s.id, id) })
	end := start
	for end < min(start+2, len(sorted)) && (sorted[end].id == id || !exact && scored.IsHandleOf(id, sorted[end].id)) {
		end++
	}
	return sorted[start:end]
}
