package terminal

import (
	"fmt"

	"github.com/vitals/vitals/feedback"
	"github.com/vitals/vitals/internal/scored"
)

var actionsDone = map[scored.Action]string{scored.Approve: "Approved", scored.Reject: "Rejected", scored.Rollback: "Rolled back"}

// NoProposal says why the weights stay, and what would change that.
func (p *Printer) NoProposal(n *feedback.NoProposal) {
	p.Say("No proposal: %s. It would take about %s more.", n.Reason, Count(n.MoreRatings, "rating"))
	p.Suggest("Rate the sessions that teach most", "review")
}

// Proposals prints a line for each proposal.
func (p *Printer) Proposals(h *scored.WeightHistory) {
	p.line("%s", p.paint(faint, "NUMBER  STATUS       MADE      RATINGS  AUROC GAIN  DIGEST"))
	for _, proposal := range h.Proposals {
		p.line("%6d  %s  %s  %7s  %+10.3f  %s", proposal.ID, fit(OneLine(string(proposal.Status)), 11), fit(p.ago(proposal.CreatedAt), 8),
			Grouped(proposal.Ratings), proposal.Gain, OneLine(proposal.Digest))
	}
	p.blank()
	p.Say("The state version is %d.", h.StateVersion)
}

// Proposal prints a proposal, and the commands that decide on it.
func (p *Printer) Proposal(proposal scored.Proposal, h *scored.WeightHistory) {
	p.line("%s, %s, fitted to %s", p.paint(bold, fmt.Sprint("Proposal ", proposal.ID)), OneLine(string(proposal.Status)), Count(proposal.Ratings, "rated session"))
	p.blank()
	p.line("%s", p.paint(faint, fit("POINTS OF", 28)+"  OLD    NEW"))
	for _, change := range proposal.Changes {
		p.line("%s%5.1f  %5.1f", fit(OneLine(change.Signal), 28), change.Old, change.New)
	}
	p.blank()
	p.Say("Cross-validated, AUROC goes from %.3f to %.3f: a gain of %.3f (95%% interval %.3f to %.3f). The band changes for %s of %s.",
		proposal.AUROCBefore, proposal.AUROCAfter, proposal.Gain, proposal.GainLow, proposal.GainHigh,
		Grouped(proposal.BandChanges), Count(proposal.Sessions, "session"))
	for _, d := range h.Decisions {
		if d.Proposal == proposal.ID {
			p.Say("%s by %s, %s.", actionsDone[d.Action], OneLine(d.By), p.ago(d.At))
		}
	}

	suggest := func(reason string, action scored.Action) {
		p.blank()
		p.Suggest(reason, fmt.Sprintf("proposals %s %d --state-version %d \\\n  --digest %s --acknowledge", action, proposal.ID, h.StateVersion, proposal.Digest))
	}
	if proposal.Status == scored.Pending {
		suggest("To approve", scored.Approve)
		suggest("To reject", scored.Reject)
	} else if last := h.Latest(scored.Approved); last != nil && last.ID == proposal.ID {
		suggest("To undo", scored.Rollback)
	}
}

// Decided confirms a decision.
func (p *Printer) Decided(d scored.Decision) {
	p.Say("%s proposal %d. The state version is now %d.", actionsDone[d.Action], d.Proposal, d.StateVersion)
}
