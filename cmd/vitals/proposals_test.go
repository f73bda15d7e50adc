package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/testenv/judgemock"
	"github.com/vitals/vitals/internal/testenv/script"
)

// teach stores and rates sessions that the default weights put in the wrong order.
func (u *user) teach() {
	u.t.Helper()
	labels := "id,outcome\n"
	for i := range 20 {
		corrected := script.Healthy(fmt.Sprint("corrected-", i)).
			Person("No, that's wrong.").Edit("shop/shipping.py", "LIMIT", "50").Agent("You're right, sorry.").
			Person("No, that's wrong. It is still broken.").Edit("shop/shipping.py", "50", "50.0").Agent("You're right, my mistake.")
		stalled := script.New(fmt.Sprint("stalled-", i)).
			Person("Make the delay double each time.").Agent("I'll start by reading retry.go.").Person("Go on.").Agent("Let me open it now.")
		u.writeLogs(corrected, stalled)
		labels += corrected.ID + ",good\n" + stalled.ID + ",bad\n"
	}
	u.scan("logs")
	u.pipe(labels, "import", "-").exits(exitOK)
}

func (u *user) propose() scored.ProposalView {
	u.t.Helper()
	u.teach()
	proposal := decode[scored.ProposalView](u.run("proposals", "create", "--json").omits("corrected-", "stalled-", "wrong"))
	if proposal.Status != scored.Pending {
		u.t.Fatalf("want a pending proposal, got %+v", proposal)
	}
	return proposal
}

func decision(action string, stateVersion int, digest string) []string {
	return []string{"proposals", action, "--state-version", fmt.Sprint(stateVersion), "--digest", digest, "--acknowledge"}
}

func TestOnlyAnApprovalChangesScoresAndARollbackRestoresThem(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		mock := judgemock.New(t, judgemock.Pass())
		u = u.judgedAt(mock.URL, script.Healthy("judged"))
		u.run("judge", "judged")
		proposal := u.propose()
		before := u.stored()
		equal(t, u.show("stalled-1").Weights, "default")
		equal(t, decode[scored.ProposalView](u.run("proposals", "create", "--json")), proposal)

		u.try(decision("approve", 1, proposal.Digest)...).exits(exitFailed).warns("state version is 0")
		u.try(decision("approve", 0, proposal.Digest[:15])...).exits(exitFailed).warns("not the digest")
		u.try(decision("approve", 0, proposal.Digest)[:6]...).exits(exitUsage).warns("--acknowledge")
		u.try(decision("rollback", 0, proposal.Digest)...).exits(exitFailed)
		equal(t, u.stored(), before)

		_, printed, _ := strings.Cut(u.run("proposals", "show").fits(80).stdout, "To approve: vitals ")
		printed, _, _ = strings.Cut(strings.Replace(printed, "\\\n", "", 1), "\n")
		u.run(strings.Fields(printed)...).prints("Approved proposal 1")
		stalled, moved := u.show("stalled-1"), 0
		equal(t, *stalled.Score < *u.show("corrected-1").Score, true)
		for i, after := range u.stored() {
			if equal(t, after.Weights, stalled.Weights); after.Band != before[i].Band {
				moved++
			}
		}
		equal(t, moved, proposal.BandChanges)
		equal(t, u.run("score", "--json", "logs").sessions()[21].Weights, stalled.Weights)
		equal(t, u.show("judged").Mode, scored.DeepSuccess)

		u.run(decision("rollback", 1, proposal.Digest)...)
		equal(t, u.stored(), before)
		equal(t, len(mock.Requests()), 1)
		equal(t, len(decode[scored.ProposalView](u.run("proposals", "list", "--json")).Decisions), 2)
		u.run("proposals", "list").prints("rolled_back").fits(80)
	})
}

func TestOfRacingDecisionsOneWins(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		digest := u.propose().Digest
		var running []*process
		for action := range strings.FieldsSeq("approve reject reject approve approve reject") {
			running = append(running, u.start(decision(action, 0, digest)...))
		}
		var winners []scored.Action
		for _, p := range running {
			if r := p.wait(); r.status == exitOK {
				winners = append(winners, scored.Action(r.args[1]))
			} else {
				r.exits(exitFailed).warns("nothing was changed")
			}
		}
		decisions := decode[scored.ProposalView](u.run("proposals", "show", "--json")).Decisions
		equal(t, len(decisions), 1)
		equal(t, winners, []scored.Action{decisions[0].Action})
		equal(t, u.show("stalled-1").Weights == "default", winners[0] == scored.Reject)
	})
}

func TestTooFewRatingsGiveTheNumberNeeded(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.writeLogs(script.Healthy("s"))
	u.scan("logs")
	u.run("feedback", "s", "yes")
	u.run("proposals", "create").prints("No proposal", "29 ratings")
	u.run("proposals", "create", "--json").prints(`"status":"none"`, `"more_ratings":29`)
	u.try("proposals", "show").exits(exitFailed).warns("no proposal yet", "proposals create")
}
