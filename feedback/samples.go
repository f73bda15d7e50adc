package feedback

import (
	"context"
	"errors"
	"slices"

	"github.com/vitals/vitals/internal/accuracy"
	"github.com/vitals/vitals/internal/labels"
	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/scoring"
)

// impliedVote reads an outcome into a rating of the analysis. "Not useful" on a
// green session says too little: it may have missed something, or be mere noise.
func impliedVote(r scored.Rating) scored.Verb {
	isAlarm := r.Shown.Band == scoring.Yellow || r.Shown.Band == scoring.Red
	isMain := r.Signal == "" || isAlarm && len(r.Shown.Findings) > 0 && r.Signal == r.Shown.Findings[0].Signal
	switch {
	case r.Verb.IsOutcome() || !isMain:
		return ""
	case isAlarm && r.Verb == scored.Useful:
		return scored.No
	case isAlarm, r.Verb == scored.Useful:
		return scored.Yes
	}
	return ""
}

// samples has one for each session whose current revision is rated.
func (d *Desk) samples(ctx context.Context) ([]accuracy.Sample, error) {
	opinions, err := d.store.Opinions(ctx, store.Filter{Subagents: true})
	if err != nil {
		return nil, err
	}
	var samples []accuracy.Sample
	for _, o := range opinions {
		vote := scored.Rating.Outcome
		if !slices.ContainsFunc(o.Ratings, func(r scored.Rating) bool { return r.Verb.IsOutcome() && r.Revision == o.Revision }) {
			vote = impliedVote
		}
		outcome := scored.Majority(o.Ratings, o.Revision, vote)
		if outcome == "" {
			continue
		}
		t, err := d.store.Transcript(ctx, o.Key)
		if errors.Is(err, store.ErrNotFound) {
			continue
		} else if err != nil {
			return nil, err
		}
		label := labels.Label{ID: o.Key, Good: outcome == scored.Yes}
		for _, r := range o.Ratings {
			label.Stratum, label.Group = max(label.Stratum, r.Stratum), max(label.Group, r.Group)
		}
		samples = append(samples, accuracy.Sample{Label: label, Observation: scoring.Observe(t.Session, t.Verdict)})
	}
	return samples, nil
}
