package trace

import (
	"context"

	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/pipeline/internal/tracefile"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/redact"
)

// Stored makes the trace of a stored session, with its subagents and the
// verdicts that are of their current revisions.
func Stored(ctx context.Context, s *store.Store, r *redact.Redactor, weights scoring.Weights, key string) (*Trace, error) {
	keys, err := s.Family(ctx, key)
	if err != nil {
		return nil, err
	}
	content := &tracefile.Content{Weights: weights}
	for _, key := range keys {
		t, err := s.Transcript(ctx, key)
		if err != nil {
			return nil, err
		}
		content.Parts = append(content.Parts, tracefile.Part{Session: t.Content(), Verdict: t.Verdict})
	}
	return build(r, content)
}
