package feedback

import (
	"context"
	"database/sql"
	"errors"
	"maps"
	"slices"

	"github.com/vitals/vitals/internal/labels"
	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/store"
)

// Imported says what came of a labels file.
type Imported struct {
	Ratings int `json:"ratings"`
	// Unmatched has the ids that name no stored session, and Ambiguous those that name several.
	Unmatched []string `json:"unmatched"`
	Ambiguous []string `json:"ambiguous"`
	// Changed counts the labels of another revision than the stored one.
	Changed int `json:"changed"`
}

// Import records each label as one person's word on its session's outcome.
func (d *Desk) Import(ctx context.Context, table []labels.Label, by string) (Imported, error) {
	var result Imported
	ratings := map[string]scored.Rating{}
	for _, label := range table {
		shown, err := d.store.Find(ctx, label.ID)
		several, isAmbiguous := errors.AsType[*store.AmbiguousError](err)
		if isAmbiguous {
			if at := slices.IndexFunc(several.Candidates, func(s scored.Session) bool { return s.Revision == label.Revision }); at >= 0 {
				shown, err, isAmbiguous = &several.Candidates[at], nil, false
			}
		}
		switch {
		case isAmbiguous && len(several.Candidates) > 0 && isNamedBy(&several.Candidates[0], label.ID):
			result.Ambiguous = append(result.Ambiguous, label.ID)
			continue
		// In a table, "task-1" is no short form of "task-17".
		case isAmbiguous, errors.Is(err, store.ErrNotFound), err == nil && !isNamedBy(shown, label.ID):
			result.Unmatched = append(result.Unmatched, label.ID)
			continue
		case err != nil:
			return result, err
		case label.Revision != "" && label.Revision != shown.Revision:
			result.Changed++
			continue
		}
		verb := scored.No
		if label.Good {
			verb = scored.Yes
		}
		rating, err := d.rating(shown, Answer{Verb: verb, By: by})
		if err != nil {
			return result, err
		}
		rating.Stratum, rating.Group = d.redactor.Text(label.Stratum), d.redactor.Text(label.Group)
		ratings[shown.Key] = rating
	}

	result.Ratings = len(ratings)
	return result, d.store.InTx(ctx, func(tx *sql.Tx) error {
		for _, key := range slices.Sorted(maps.Keys(ratings)) { // one order for everyone, so no deadlock
			if err := d.store.SaveRating(ctx, tx, key, ratings[key]); err != nil {
				return err
			}
		}
		return nil
	})
}

func isNamedBy(s *scored.Session, name string) bool {
	return name == s.ID || name == s.Key || scored.IsHandleOf(name, s.ID)
}
