package main

import (
	"os"
	"runtime"
	"testing"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/internal/testenv/judgemock"
	"github.com/vitals/vitals/pipeline/trends"
)

// workUntil runs a worker until something has happened, and then interrupts it.
func (u *user) workUntil(what string, happened func() bool) {
	u.t.Helper()
	if runtime.GOOS == "windows" {
		u.t.Skip("needs an interrupt signal")
	}
	worker := u.start("worker")
	testenv.Await(u.t, what, happened)
	must(u.t, worker.Process.Signal(os.Interrupt))
	worker.wait().exits(exitOK).omits("level=ERROR")
}

func TestAWorkerProposesAndNeverApproves(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		u.teach()
		u.workUntil("the daily job", func() bool { return u.run("proposals", "list", "--json").stdout != "" })
		equal(t, decode[scored.ProposalView](u.run("proposals", "list", "--json")).Status, scored.Pending)
		equal(t, u.show("stalled-1").Weights, "default")
	})
}

func TestAWorkersSampleGivesTheJudgesFailureRates(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		u = u.judgedAt(judgemock.New(t, judgemock.Goal("fail", aQuote)).URL, healthyLogs(2)...)
		u.run("consent", "grant", "judge.auto", "--yes")
		u.workUntil("two verdicts", func() bool { return u.runModes() == "deep_success deep_success" })
		trend := decode[trends.Trend](u.run("trends", "--json", "--whole"))
		equal(t, trend.Total.Modes.Deep, 2)
		equal(t, trend.Judge[0].Rate.Value, 1.0)
		u.run("trends").prints("estimated from 2 judged", "goal_completion").fits(80)
	})
}
