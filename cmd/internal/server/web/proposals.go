package web

import (
	"context"
	"net/http"

	"github.com/vitals/vitals/feedback"
	"github.com/vitals/vitals/internal/access"
	"github.com/vitals/vitals/internal/scored"
)

// Proposal returns the proposal of that number.
func (b *Backend) Proposal(ctx context.Context, number int64) (scored.ProposalView, error) {
	history, err := b.Store.WeightHistory(ctx)
	if err != nil {
		return scored.ProposalView{}, err
	}
	for _, proposal := range history.Proposals {
		if proposal.ID == number {
			return history.View(proposal), nil
		}
	}
	return scored.ProposalView{}, Fail(http.StatusNotFound, "no proposal has that number")
}

// Decide rules on a proposal in the token's name. The workers do the rescoring.
func (b *Backend) Decide(ctx context.Context, by access.Token, ruling feedback.Ruling) (scored.Decision, error) {
	if _, err := b.Proposal(ctx, ruling.Proposal); err != nil {
		return scored.Decision{}, err
	}
	if ruling.Digest == "" {
		return scored.Decision{}, Invalid("a decision needs the digest of the proposal that you saw")
	}
	ruling.By = by.Name
	decision, err := b.Desk.Decide(ctx, b.Pipeline, ruling)
	if err == nil {
		b.Log.Info("decided on a proposal", "proposal", decision.Proposal, "action", decision.Action, "by", by.Name)
	}
	return decision, err
}
