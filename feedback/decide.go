package feedback

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/pipeline"
	"github.com/vitals/vitals/scoring"
)

// ErrConflict is wrapped by the error for a decision on something other than
// what now stands.
var ErrConflict = errors.New("nothing was changed")

// A Ruling is a person's decision, with the proof of what they looked at.
type Ruling struct {
	Action scored.Action
	// Proposal may be 0: the digest says which one is meant.
	Proposal     int64
	StateVersion int64
	Digest       string
	Acknowledged bool
	By           string
}

// Decide approves or rejects the pending proposal, or rolls back the last
// approved one. Where the weights change, it queues the rescoring in the same
// transaction. Of two rulings on one state, one gets ErrConflict.
func (d *Desk) Decide(ctx context.Context, p *pipeline.Pipeline, r Ruling) (decision scored.Decision, err error) {
	if !r.Acknowledged {
		return decision, fmt.Errorf("%w: a decision needs an acknowledgement", ErrInvalid)
	}
	if r.By, err = d.name(r.By); err != nil {
		return decision, err
	}
	err = d.store.InTx(ctx, func(tx *sql.Tx) error {
		err := d.store.ChangeWeightHistory(ctx, tx, func(h *scored.WeightHistory) (err error) {
			decision, err = apply(h, r)
			return err
		})
		if err != nil || r.Action == scored.Reject {
			return err
		}
		return p.QueueRescore(ctx, tx)
	})
	return decision, err
}

func apply(h *scored.WeightHistory, r Ruling) (scored.Decision, error) {
	wanted := scored.Pending
	if r.Action == scored.Rollback {
		wanted = scored.Approved
	}
	proposal := h.Latest(wanted)
	var problem string
	switch {
	case r.StateVersion != h.StateVersion:
		problem = fmt.Sprintf("the state version is %d, not %d: somebody has decided since", h.StateVersion, r.StateVersion)
	case proposal == nil:
		problem = fmt.Sprintf("no proposal is %s", wanted)
	case r.Proposal != 0 && r.Proposal != proposal.ID:
		problem = fmt.Sprintf("it is proposal %d that is %s, not %d", proposal.ID, wanted, r.Proposal)
	case r.Digest != proposal.Digest:
		problem = fmt.Sprintf("that is not the digest of proposal %d", proposal.ID)
	}
	if problem != "" {
		return scored.Decision{}, fmt.Errorf("%w: %s", ErrConflict, problem)
	}

	switch r.Action {
	case scored.Approve:
		proposal.Status = scored.Approved
		setPoints(h, proposal, func(c scored.WeightChange) float64 { return c.New })
	case scored.Rollback:
		proposal.Status = scored.RolledBack
		setPoints(h, proposal, func(c scored.WeightChange) float64 { return c.Old })
		if pending := h.Latest(scored.Pending); pending != nil { // it starts from weights that are gone
			pending.Status = scored.Superseded
		}
	case scored.Reject:
		proposal.Status = scored.Rejected
	default:
		return scored.Decision{}, fmt.Errorf("%w: %q is no decision", ErrInvalid, r.Action)
	}
	h.StateVersion++
	decision := scored.Decision{StateVersion: h.StateVersion, Proposal: proposal.ID, Action: r.Action, By: r.By, At: time.Now().UTC().Truncate(time.Millisecond)}
	h.Decisions = append(h.Decisions, decision)
	return decision, nil
}

// setPoints keeps only what differs from the defaults, so that the other
// signals follow a later version's.
func setPoints(h *scored.WeightHistory, proposal *scored.Proposal, points func(scored.WeightChange) float64) {
	defaults := scoring.DefaultWeights()
	for _, change := range proposal.Changes {
		if h.Learnt[change.Signal] = points(change); points(change) == defaults.Points[change.Signal] {
			delete(h.Learnt, change.Signal)
		}
	}
}
