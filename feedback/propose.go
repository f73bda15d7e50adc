package feedback

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"
	"golang.org/x/sync/errgroup"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/scoring"
)

// A NoProposal says why the ratings call for no change of the weights.
type NoProposal struct {
	Reason  string `json:"reason"`
	Ratings int    `json:"ratings"`
	// MoreRatings is about how many more it would take to see a gain.
	MoreRatings int `json:"more_ratings"`
}

func (n *NoProposal) Error() string { return n.Reason }

// Propose fits the weights to the ratings, and stores them as the pending
// proposal if they are better beyond noise. Otherwise its error is a *NoProposal.
func (d *Desk) Propose(ctx context.Context) (*scored.Proposal, error) {
	current, state, err := d.weights(ctx)
	if err != nil {
		return nil, err
	}
	samples, err := d.samples(ctx)
	if err != nil {
		return nil, err
	}
	fitted, content, err := calibrate(samples, current)
	if err != nil {
		return nil, err
	}
	if content.Sessions, content.BandChanges, err = d.countBandChanges(ctx, current, fitted); err != nil {
		return nil, err
	}
	encoded, err := json.Marshal(content)
	if err != nil {
		return nil, err
	}
	proposal := &scored.Proposal{
		Status: scored.Pending, Digest: fmt.Sprintf("%x", sha256.Sum256(encoded))[:16],
		CreatedAt: time.Now().UTC().Truncate(time.Millisecond), ProposalContent: content,
	}
	err = d.store.InTx(ctx, func(tx *sql.Tx) error {
		return d.store.ChangeWeightHistory(ctx, tx, func(h *scored.WeightHistory) error { return file(h, proposal, state) })
	})
	if err != nil {
		return nil, err
	}
	return proposal, nil
}

// file makes proposal the pending one. If the same change is pending already,
// proposal becomes that one, so that a digest which somebody has read stays good.
func file(h *scored.WeightHistory, proposal *scored.Proposal, fittedUnder int64) error {
	if h.StateVersion != fittedUnder {
		return fmt.Errorf("%w: somebody made a decision during the fitting; try again", ErrConflict)
	}
	for i, earlier := range h.Proposals {
		switch same := slices.Equal(earlier.Changes, proposal.Changes); {
		case same && earlier.Status == scored.Pending:
			*proposal = earlier
			return nil
		case same && earlier.Status == scored.Rejected:
			return &NoProposal{
				Reason:  fmt.Sprintf("the ratings lead to the same weights as proposal %d, which was rejected", earlier.ID),
				Ratings: proposal.Ratings, MoreRatings: roundUp(float64(proposal.Ratings) / 4),
			}
		case earlier.Status == scored.Pending:
			h.Proposals[i].Status = scored.Superseded
		}
	}
	proposal.ID = int64(len(h.Proposals) + 1)
	h.Proposals = append(h.Proposals, *proposal)
	return nil
}

func (d *Desk) countBandChanges(ctx context.Context, before, after scoring.Weights) (sessions, changes int, err error) {
	all, err := d.store.PlainScores(ctx, store.Filter{}, "", "")
	if err != nil {
		return 0, 0, err
	}
	var changed atomic.Int64
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, session := range all {
		group.Go(func() error {
			t, err := d.store.Transcript(ctx, session.Key)
			if errors.Is(err, store.ErrNotFound) {
				return nil
			} else if err != nil {
				return err
			}
			if seen := scoring.Observe(t.Session, t.Verdict); seen.Score(before).Band != seen.Score(after).Band {
				changed.Add(1)
			}
			return nil
		})
	}
	err = group.Wait()
	return len(all), int(changed.Load()), err
}
