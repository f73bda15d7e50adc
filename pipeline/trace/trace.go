// Package trace makes, loads, verifies and compares traces. A trace is one
// file that holds a redacted session with all that its score depends on.
//
// It is wiring of the vitals command, like package pipeline. What other
// programs can rely on is the format, which docs/traces.md specifies.
package trace

import (
	"cmp"
	"compress/gzip"
	"errors"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vitals/vitals/internal/atomicfile"
	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/pipeline/internal/tracefile"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/redact"
	"github.com/vitals/vitals/scoring/session"
	"github.com/vitals/vitals/scoring/verdict"
)

// A Trace is a session with its subagents. However it was made, each of its
// strings has passed this machine's redactor, and each score is this scorer's.
// Callers must not change it.
type Trace struct {
	Part
	// Subagents has those of every depth, in the order of their start.
	Subagents []Part
	Weights   scoring.Weights
	// Replay is nil unless a replay made the trace.
	Replay *Replay
	// SHA256 is the hash of the content, or of the file that it was loaded from.
	SHA256 string
}

// A Part is one session of a trace.
type Part struct {
	Session *redact.Session
	// Verdict is nil where no judge has read the session.
	Verdict verdict.Verdict
	Score   scoring.Result
}

type (
	// A Replay says how a trace came of another.
	Replay = tracefile.Replay
	// An Edit is the text that took the place of a recorded event's.
	Edit = tracefile.Edit
	// A Divergence is where a replay left the recording.
	Divergence = tracefile.Divergence
)

// New makes the trace of a session and its subagents.
func New(r *redact.Redactor, weights scoring.Weights, s *redact.Session, subagents ...*redact.Session) (*Trace, error) {
	content := &tracefile.Content{Weights: weights, Parts: []tracefile.Part{{Session: s.Content()}}}
	for _, subagent := range subagents {
		content.Parts = append(content.Parts, tracefile.Part{Session: subagent.Content()})
	}
	return build(r, content)
}

// Replayed makes the trace of a session that replaying t gave, with t's weights.
// It sets how.Of, and gives the session an agent that no store takes.
func (t *Trace) Replayed(r *redact.Redactor, s *session.Session, how Replay) (*Trace, error) {
	replayed := *s
	replayed.Agent, how.Of = scored.ReplayAgent, t.SHA256
	return build(r, &tracefile.Content{Weights: t.Weights, Replay: &how, Parts: []tracefile.Part{{Session: &replayed}}})
}

// build is the only way to a Trace. It redacts what has been redacted before,
// too: that may have been under laxer rules, or be only a file's claim.
func build(r *redact.Redactor, c *tracefile.Content) (*Trace, error) {
	t := &Trace{Weights: knownWeights(c.Weights), Replay: redactReplay(r, c.Replay), SHA256: c.SHA256}
	parts := make([]Part, len(c.Parts))
	for i, part := range c.Parts {
		var err error
		if parts[i], err = Rescore(r, &tracefile.Pinned{Part: part, Weights: c.Weights}); err != nil {
			return nil, err
		}
	}
	t.Part, t.Subagents = parts[0], parts[1:]
	slices.SortFunc(t.Subagents, func(a, b Part) int {
		x, y := a.Session.Content(), b.Session.Content()
		return cmp.Or(x.Started.Compare(y.Started), cmp.Compare(x.ID, y.ID), cmp.Compare(a.Session.Revision(), b.Session.Revision()))
	})

	var err error
	if t.SHA256 == "" {
		_, t.SHA256, err = t.Encode()
	}
	return t, err
}

// Rescore redacts one session of a trace, and scores it by the trace's weights and verdict.
func Rescore(r *redact.Redactor, pinned *tracefile.Pinned) (Part, error) {
	pathless := *pinned.Part.Session
	pathless.Source = ""
	s, err := r.Session(&pathless)
	if err != nil {
		return Part{}, err
	}
	v := redactVerdict(r, pinned.Part.Verdict)
	return Part{s, v, scoring.Score(s, knownWeights(pinned.Weights), v)}, nil
}

// Parts returns the session and then its subagents.
func (t *Trace) Parts() []Part { return append([]Part{t.Part}, t.Subagents...) }

// Encode returns the trace's file and the hash in it. That is not SHA256 where
// loading redacted more or scored otherwise.
func (t *Trace) Encode() (text []byte, sha256 string, err error) {
	content := &tracefile.Content{Weights: t.Weights, Replay: t.Replay}
	for _, part := range t.Parts() {
		content.Parts = append(content.Parts, tracefile.Part{Session: part.Session.Content(), Verdict: part.Verdict, Score: part.Score})
	}
	return tracefile.Encode(content)
}

// Write replaces the file at path with the whole trace, or leaves it as it is.
// A file named .gz is compressed.
func (t *Trace) Write(path string) error {
	text, _, err := t.Encode()
	if err != nil {
		return err
	}
	if !strings.EqualFold(filepath.Ext(path), ".gz") {
		return atomicfile.Write(path, text)
	}
	return atomicfile.Stream(path, func(file io.Writer) error {
		packed := gzip.NewWriter(file)
		_, err := packed.Write(text)
		return errors.Join(err, packed.Close())
	})
}

// Extension ends the names that vitals gives to traces.
const Extension = ".trace.jsonl"

// Name is a file name that comes from the trace's hash.
func (t *Trace) Name() string { return t.SHA256[:12] + Extension }

// knownWeights drops the names that are no signal's, which could be any text.
func knownWeights(w scoring.Weights) scoring.Weights {
	known := scoring.DefaultWeights().Points
	return w.Without(slices.DeleteFunc(slices.Collect(maps.Keys(w.Points)), func(name string) bool {
		_, isKnown := known[name]
		return isKnown
	})...)
}
