package main

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/internal/testenv/judgemock"
	"github.com/vitals/vitals/internal/testenv/script"
)

var busyForAnHour = judgemock.Status(429, "", "Retry-After", "3600")

// skipTheWait ends every pause, and makes every job due.
func (u *user) skipTheWait() {
	u.t.Helper()
	u.db.Exec(u.t, `UPDATE river_job SET scheduled_at = created_at`)
	u.db.Exec(u.t, `UPDATE judge_pauses SET ends_at = 0`)
}

// withBacklog returns a user whose n sessions are all in the queue and due, after one call.
func (u *user) withBacklog(n int) (*user, *judgemock.Server) {
	u.t.Helper()
	mock := judgemock.New(u.t, busyForAnHour, judgemock.Pass())
	u = u.judgedAt(mock.URL, healthyLogs(n)...).with("VITALS_JUDGE_CONCURRENCY=1")
	u.try("judge", "--sample", "99").exits(exitFailed)
	u.skipTheWait()
	return u, mock
}

func TestQueuedReportsEachRunAndOutlastsTheBudget(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		testenv.AvoidMidnight(t)
		u, mock := u.withBacklog(3)
		u.with("VITALS_JUDGE_DAILY_CALLS=1").try("judge", "--queued").exits(exitFailed).warns("budget", "3 sessions held back")
		mock.Then(judgemock.Status(401, ""), judgemock.Pass())
		r := u.try("judge", "--queued", "--json").exits(exitFailed).warns("3 sessions to judge", "refused the API key")
		equal(t, []int{len(r.sessions()), len(mock.Requests())}, []int{3, 4})
		u.run("judge", "--queued").warns("no queued run is due")
	})
}

func TestABacklogIsAnnouncedAndDoesNotFailAnotherCommand(t *testing.T) {
	t.Parallel()
	u, mock := newUser(t).withBacklog(2)
	u.writeLogs(script.Healthy("mine").Agent("THE ONE"))
	u.scan("logs")
	mock.Then(func(w http.ResponseWriter, r *http.Request, body string) {
		if strings.Contains(body, "THE ONE") {
			judgemock.Pass()(w, r, body)
		} else {
			judgemock.Status(401, "")(w, r, body)
		}
	})
	r := u.run("judge", "mine", "--json").warns("holds 2 sessions", "3 sessions to judge", "refused the API key")
	equal(t, r.ids(), "mine")
}

func TestScanReportsAFailingJudgeAndQueuedFinishesItsJobs(t *testing.T) {
	t.Parallel()
	mock := judgemock.New(t, busyForAnHour, judgemock.Status(401, ""), busyForAnHour, judgemock.Pass())
	u := newUser(t).judgedAt(mock.URL, healthyLogs(3)...).with("VITALS_JUDGE_CONCURRENCY=1")
	u.run("consent", "grant", "judge.auto", "--yes")
	u.run("scan", "logs").warns("rate limit")
	u.run("scan", "logs").warns("3 sessions queued for a retry")
	u.skipTheWait()
	u.run("scan", "logs").warns("3 sessions to judge", "refused the API key")
	u.skipTheWait()
	equal(t, len(u.run("judge", "--queued", "--json").sessions()), 2)
	equal(t, len(mock.Requests()), 5)
}

func TestALastingFailureStopsTheBatchAndLosesNoSession(t *testing.T) {
	t.Parallel()
	for name, reply := range map[string]judgemock.Reply{
		"key": judgemock.Status(401, ""), "model": judgemock.Status(404, ""), "quota": judgemock.Status(429, "insufficient_quota"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			mock := judgemock.New(t, reply)
			u := newUser(t).judgedAt(mock.URL, healthyLogs(8)...).with("VITALS_JUDGE_CONCURRENCY=1")
			r := u.try("judge", "--sample", "8", "--json").exits(exitFailed).warns("not sent, since", "5 sessions held back")
			equal(t, []int{len(r.sessions()), len(mock.Requests())}, []int{8, 3})
			mock.Then(judgemock.Pass())
			equal(t, len(u.run("judge", "--queued", "--json").sessions()), 5)
		})
	}
}

func TestRetryAfterPausesTheWholeEndpoint(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		mock, other := judgemock.New(t, busyForAnHour), judgemock.New(t, judgemock.Pass())
		u = u.judgedAt(mock.URL, healthyLogs(4)...).with("VITALS_JUDGE_CONCURRENCY=1")
		for _, args := range [][]string{{"judge", "--sample", "4"}, {"judge", "s1"}, {"judge", "--queued"}} {
			u.try(args...).exits(exitFailed).warns("asked for no calls until")
		}
		equal(t, len(mock.Requests()), 1)
		u.judgedAt(other.URL).run("judge", "s1")
	})
}

func TestARefusedConnectionSpendsNothing(t *testing.T) {
	t.Parallel()
	u := newUser(t).judgedAt(closedPort(t), healthyLogs(1)...).with("VITALS_JUDGE_DAILY_CALLS=1")
	u.try("judge", "s0").exits(exitFailed).warns("refused the connection")
	equal(t, u.db.Rows(t, `SELECT count(*) FROM judge_calls`), []string{"0"})
}

func interruptAndWait(t *testing.T, p *process) {
	t.Helper()
	if err := p.Process.Signal(os.Interrupt); err != nil {
		t.Skip("needs a system that can send an interrupt")
	}
	p.wait().exits(exitFailed)
}

func TestAnInterruptTakesNoRunFromAnotherCommand(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		mock := judgemock.New(t, judgemock.Hold(nil, nil), judgemock.Pass())
		u = u.judgedAt(mock.URL, healthyLogs(2)...).with("VITALS_JUDGE_TIMEOUT=10m")
		first := u.start("judge", "s0")
		testenv.Await(t, "the first call", func() bool { return len(mock.Requests()) == 1 })
		second := u.start("judge", "s0", "s1")
		testenv.Await(t, "the second call", func() bool { return len(mock.Requests()) == 2 })
		interruptAndWait(t, first)
		second.wait().exits(exitOK)
		equal(t, u.show("s0").Mode, scored.DeepSuccess)
	})
}

func TestAnInterruptedSampleCountsOnlyWhatWasSent(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		mock := judgemock.New(t, judgemock.Hold(nil, nil))
		u = u.judgedAt(mock.URL, healthyLogs(8)...).with("VITALS_JUDGE_CONCURRENCY=1", "VITALS_JUDGE_TIMEOUT=10m")
		p := u.start("judge", "--sample", "4")
		testenv.Await(t, "the call", func() bool { return len(mock.Requests()) > 0 })
		interruptAndWait(t, p)
		equal(t, u.db.Rows(t, `SELECT chance FROM chances WHERE picked`), []string{"0.125"})
	})
}
