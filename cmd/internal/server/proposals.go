package server

import (
	"errors"
	"net/http"
	"slices"
	"strconv"

	"github.com/vitals/vitals/cmd/internal/server/web"
	"github.com/vitals/vitals/feedback"
	"github.com/vitals/vitals/internal/scored"
)

func (c *call) listProposals() error {
	history, err := c.Store.WeightHistory(c.ctx)
	if err != nil {
		return err
	}
	return c.answer(http.StatusOK, struct {
		StateVersion int64                 `json:"state_version"`
		Weights      map[string]float64    `json:"weights"`
		Proposals    []scored.ProposalView `json:"proposals"`
	}{history.StateVersion, c.Settings.Weights(history.Learnt).Points, history.Views()})
}

func (c *call) createProposal() error {
	proposal, err := c.Desk.Propose(c.ctx)
	if none, isNone := errors.AsType[*feedback.NoProposal](err); isNone {
		return c.answer(http.StatusOK, struct {
			status
			*feedback.NoProposal
		}{status{"none"}, none})
	} else if err != nil {
		return err
	}
	return c.answerProposal(http.StatusCreated, proposal.ID)
}

// number is 0, which no proposal has, where the path has none.
func (c *call) number() int64 {
	number, _ := strconv.ParseInt(c.r.PathValue("number"), 10, 64)
	return number
}

func (c *call) getProposal() error { return c.answerProposal(http.StatusOK, c.number()) }

func (c *call) answerProposal(status int, number int64) error {
	proposal, err := c.Proposal(c.ctx, number)
	if err != nil {
		return err
	}
	return c.answer(status, proposal)
}

func (c *call) decide() error {
	action := scored.Action(c.r.PathValue("action"))
	if !slices.Contains([]scored.Action{scored.Approve, scored.Reject, scored.Rollback}, action) {
		return web.Fail(http.StatusNotFound, "the decisions are approve, reject and rollback")
	}
	var body struct {
		StateVersion *int64 `json:"state_version"`
		Digest       string `json:"digest"`
		Acknowledge  bool   `json:"acknowledge"`
	}
	if err := c.decode(&body); err != nil {
		return err
	} else if body.StateVersion == nil {
		return web.Invalid("a decision needs state_version, digest and acknowledge")
	}
	decision, err := c.Decide(c.ctx, c.token, feedback.Ruling{
		Action: action, Proposal: c.number(), StateVersion: *body.StateVersion, Digest: body.Digest, Acknowledged: body.Acknowledge,
	})
	if err != nil {
		return err
	}
	return c.answer(http.StatusOK, decision)
}
