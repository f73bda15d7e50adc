package feedback

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"
	"time"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/scoring"
)

// A PulseRating is an answer that a person gave to the plugin Pulse.
type PulseRating struct {
	Agent, SessionID string
	Verb             scored.Verb
	// Analysed and Score are of the analysis that Pulse had shown.
	Analysed time.Time
	Score    float64
}

// ImportedFromPulse says what came of Pulse's ratings.
type ImportedFromPulse struct {
	Ratings int `json:"ratings"`
	// Earlier counts those of them whose session went on afterwards. They are
	// shown with it, and teach nothing.
	Earlier int `json:"earlier"`
	// Known counts those that were left out, as the person has answered that question already.
	Known int `json:"known"`
	// Unmatched has the ids that name no stored session, and Ambiguous those that name several.
	Unmatched []string `json:"unmatched"`
	Ambiguous []string `json:"ambiguous"`
}

const (
	// unknownRevision is that of a session as it once was, which nobody kept.
	unknownRevision = "unknown"
	// The reply that was being written when the person asked Pulse is no going on.
	pulseSlack = time.Minute
)

// ImportPulse records the ratings as one person's. It replaces none.
func (d *Desk) ImportPulse(ctx context.Context, ratings []PulseRating, by string) (ImportedFromPulse, error) {
	var result ImportedFromPulse
	by, err := d.name(by)
	if err != nil {
		return result, err
	}
	// Of two answers to one question the later counts, and so comes first.
	ratings = slices.Clone(ratings)
	slices.Reverse(ratings)
	slices.SortStableFunc(ratings, func(a, b PulseRating) int { return b.Analysed.Compare(a.Analysed) })

	for _, rating := range ratings {
		switch named, err := d.named(ctx, rating.Agent, d.redactor.Text(rating.SessionID)); {
		case err != nil:
			return result, err
		case len(named) == 0:
			result.Unmatched = append(result.Unmatched, rating.SessionID)
		case len(named) > 1:
			result.Ambiguous = append(result.Ambiguous, rating.SessionID)
		default:
			if err := d.bind(ctx, &named[0], rating.of(&named[0], by), &result); err != nil {
				return result, err
			}
		}
	}
	for _, ids := range []*[]string{&result.Unmatched, &result.Ambiguous} {
		slices.Sort(*ids)
		*ids = slices.Compact(*ids)
		for i, id := range *ids {
			(*ids)[i] = d.redactor.Text(id)
		}
	}
	return result, nil
}

// named returns the agent's sessions that have this whole id.
func (d *Desk) named(ctx context.Context, agent, id string) (found []scored.Session, err error) {
	one, err := d.store.Find(ctx, id)
	if several, ok := errors.AsType[*store.AmbiguousError](err); ok {
		found = several.Candidates
	} else if err == nil {
		found = append(found, *one)
	} else if !errors.Is(err, store.ErrNotFound) {
		return nil, err
	}
	return slices.DeleteFunc(found, func(s scored.Session) bool { return s.Agent != agent || s.ID != id }), nil
}

func (d *Desk) bind(ctx context.Context, s *scored.Session, r scored.Rating, result *ImportedFromPulse) error {
	detail, err := d.store.Detail(ctx, s)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(detail.Feedback, func(own scored.Rating) bool {
		return own.By == r.By && own.Signal == "" && own.Verb.IsOutcome() == r.Verb.IsOutcome()
	}) {
		result.Known++
		return nil
	}
	if result.Ratings++; r.Revision != s.Revision {
		result.Earlier++
	}
	return d.store.InTx(ctx, func(tx *sql.Tx) error { return d.store.SaveRating(ctx, tx, s.Key, r) })
}

// of keeps what the person saw: Pulse's score and none of vitals' findings, so
// that "not useful" counts against no signal. Pulse's bands are the default ones.
func (p PulseRating) of(s *scored.Session, by string) scored.Rating {
	score := min(max(p.Score, 0), 100)
	r := scored.Rating{
		Verb: p.Verb, By: by, Note: "Imported from Pulse", RatedAt: cmp.Or(p.Analysed, s.ActiveAt), Revision: s.Revision, Mode: scored.Deterministic,
		Shown: scoring.Result{Score: &score, Band: scoring.DefaultWeights().Band(score), Scorer: "pulse", Findings: []scoring.Finding{}},
	}
	if s.Ended != nil && s.Ended.After(r.RatedAt.Add(pulseSlack)) {
		r.Revision = unknownRevision
	}
	return r
}
