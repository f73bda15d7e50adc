package scored

import (
	"slices"
	"time"
)

// Status is where a proposal stands.
type Status string

// The statuses.
const (
	Pending    Status = "pending"
	Approved   Status = "approved"
	Rejected   Status = "rejected"
	Superseded Status = "superseded" // by a newer proposal, or by a rollback
	RolledBack Status = "rolled_back"
)

// A Proposal is a change of weights that waits for a person. It holds only
// signals' names and numbers: nothing of any session.
type Proposal struct {
	ID        int64     `json:"id"`
	Status    Status    `json:"status"`
	Digest    string    `json:"digest"`
	CreatedAt time.Time `json:"created_at"`
	ProposalContent
}

// ProposalContent is what a proposal's digest covers.
type ProposalContent struct {
	Changes []WeightChange `json:"changes"`
	// Ratings is the number of rated sessions that it was fitted to.
	Ratings int `json:"ratings"`
	// AUROCAfter is cross-validated. Gain is the difference, with its 95% interval.
	AUROCBefore float64 `json:"auroc_before"`
	AUROCAfter  float64 `json:"auroc_after"`
	Gain        float64 `json:"gain"`
	GainLow     float64 `json:"gain_low"`
	GainHigh    float64 `json:"gain_high"`
	// Of Sessions stored, BandChanges would be in another band.
	Sessions    int `json:"sessions"`
	BandChanges int `json:"band_changes"`
}

// A WeightChange is one signal's points before and after.
type WeightChange struct {
	Signal string  `json:"signal"`
	Old    float64 `json:"old"`
	New    float64 `json:"new"`
}

// Action is what a person decides.
type Action string

// The actions.
const (
	Approve  Action = "approve"
	Reject   Action = "reject"
	Rollback Action = "rollback"
)

// A Decision is a person's action on a proposal.
type Decision struct {
	// StateVersion is the version that the decision led to.
	StateVersion int64     `json:"state_version"`
	Proposal     int64     `json:"proposal"`
	Action       Action    `json:"action"`
	By           string    `json:"by"`
	At           time.Time `json:"at"`
}

// WeightHistory is the state of the weights, and how it came about.
type WeightHistory struct {
	StateVersion int64 `json:"state_version"`
	// Learnt has the points of the signals that differ from their defaults.
	Learnt    map[string]float64 `json:"learnt"`
	Proposals []Proposal         `json:"proposals"` // the oldest first
	Decisions []Decision         `json:"decisions"`
}

// Latest returns the newest proposal with this status, or nil.
func (h *WeightHistory) Latest(status Status) *Proposal {
	for i := len(h.Proposals) - 1; i >= 0; i-- {
		if h.Proposals[i].Status == status {
			return &h.Proposals[i]
		}
	}
	return nil
}

// A ProposalView is a proposal with the state version that a decision must name.
type ProposalView struct {
	Proposal
	StateVersion int64      `json:"state_version"`
	Decisions    []Decision `json:"decisions"`
}

// View adds to a proposal what belongs to it.
func (h *WeightHistory) View(p Proposal) ProposalView {
	own := slices.DeleteFunc(slices.Clone(h.Decisions), func(d Decision) bool { return d.Proposal != p.ID })
	return ProposalView{p, h.StateVersion, own}
}

// Views returns the view of each proposal.
func (h *WeightHistory) Views() (views []ProposalView) {
	for _, proposal := range h.Proposals {
		views = append(views, h.View(proposal))
	}
	return views
}
