package main

import (
	"cmp"
	"fmt"
	"net"
	"os"
	"strings"
	"testing"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/internal/testenv/judgemock"
	"github.com/vitals/vitals/internal/testenv/script"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/judge"
)

const (
	judgeKey = "a-key-of-no-known-shape"
	// aQuote occurs in every script.Healthy session.
	aQuote = "total >= LIMIT"
)

// pointedAt returns the user with a judge set, and no consent yet.
func (u *user) pointedAt(baseURL string) *user {
	return u.with("VITALS_JUDGE_BASE_URL="+baseURL, "VITALS_JUDGE_MODEL="+judgemock.Model, "VITALS_JUDGE_API_KEY="+judgeKey)
}

// judgedAt stores the logs, and returns the user with consent to send them to a judge.
func (u *user) judgedAt(baseURL string, logs ...*script.Log) *user {
	u.t.Helper()
	u = u.pointedAt(baseURL)
	u.writeLogs(logs...)
	u.scan("logs")
	u.run("consent", "grant", "judge.send", "--yes")
	return u
}

func (u *user) runModes() string {
	u.t.Helper()
	return strings.Join(u.db.Rows(u.t, `SELECT run_mode FROM runs WHERE run_mode <> 'deterministic' ORDER BY 1`), " ")
}

func (u *user) lastRun(id string) scored.Run {
	u.t.Helper()
	runs := u.show(id).Runs
	return runs[len(runs)-1]
}

func closedPort(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.2:0") // no other test listens on this address
	if err != nil {
		listener, err = net.Listen("tcp", "127.0.0.1:0")
	}
	must(t, err)
	defer listener.Close()
	return "http://" + listener.Addr().String() + "/v1"
}

func TestEveryExitOfADeepRunLeavesOneRow(t *testing.T) {
	t.Parallel()
	choice := func(fields string) judgemock.Reply { return judgemock.Status(200, `{"choices":[{`+fields+`}]}`) }
	for _, c := range []struct {
		name, setting, cause string
		reply                judgemock.Reply
		mode                 scored.Mode
		calls                int
	}{
		{name: "success", reply: judgemock.Goal("fail", aQuote), mode: scored.DeepSuccess, calls: 1},
		{name: "timeout", reply: judgemock.Hold(nil, nil), setting: "VITALS_JUDGE_TIMEOUT=2s", cause: "timed out", calls: 1},
		{name: "refused connection", cause: "refused the connection"},
		{name: "401", reply: judgemock.Status(401, `{"error":{"message":"Wrong key `+judgeKey+`"}}`), cause: "refused the API key", calls: 1},
		{name: "429", reply: judgemock.Status(429, `{"error":"slow down"}`, "Retry-After", "3600"), cause: "rate limit", calls: 1},
		{name: "500", reply: judgemock.Status(500, "oops"), cause: "HTTP 500", calls: 3},
		{name: "no choices", reply: judgemock.Status(200, `{"choices":[]}`), cause: "no choices", calls: 1},
		{name: "refusal", reply: choice(`"message":{"refusal":"I won't."}`), cause: "refused: I won't.", calls: 1},
		{name: "cut off", reply: choice(`"message":{"content":"{\"goal"},"finish_reason":"length"`), cause: "cut off", calls: 1},
		{name: "prose", reply: judgemock.Say("It went well."), cause: "no JSON", calls: 2},
		{name: "fault", cause: "a fault in vitals"},
		{name: "no endpoint", setting: "VITALS_JUDGE_BASE_URL=", mode: scored.DeepUnavailable, cause: "no judge endpoint"},
		{name: "no consent", setting: "VITALS_JUDGE_BASE_URL=http://127.0.0.1:9/v1", mode: scored.DeepUnavailable, cause: "no consent"},
		{name: "no budget", setting: "VITALS_JUDGE_DAILY_TOKENS=100", mode: scored.DeepUnavailable, cause: "budget"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			onBothEngines(t, func(t *testing.T, u *user) {
				mock := judgemock.New(t, c.reply)
				baseURL := map[string]string{"refused connection": closedPort(t), "fault": mock.URL + "/fault"}[c.name]
				u = u.judgedAt(cmp.Or(baseURL, mock.URL), script.Healthy("s")).with(cmp.Or(c.setting, "UNUSED="))
				r, mode := u.try("judge", "s").omits(judgeKey), cmp.Or(c.mode, scored.DeepFailed)

				detail, run := u.show("s"), u.lastRun("s")
				equal(t, u.runModes(), string(mode))
				equal(t, len(mock.Requests()), c.calls)
				equal(t, []string{run.Model, run.PromptVersion}, []string{judgemock.Model, judge.PromptVersion})
				if strings.Contains(u.everyByte(), judgeKey) {
					t.Error("the key is in the state")
				}
				if mode == scored.DeepSuccess {
					r.exits(exitOK).prints("So the judge finds.")
					equal(t, []any{detail.Mode, detail.Band, run.Tokens.Input}, []any{mode, scoring.Red, judgemock.InputTokens})
					return
				}
				r.exits(exitFailed).warns(c.cause)
				equal(t, []any{detail.Mode, detail.Band}, []any{scored.Deterministic, scoring.Green})
				if run.Score != nil || !strings.Contains(*run.Cause, c.cause) {
					t.Errorf("run %+v", run)
				}
			})
		})
	}
}

func TestTwentyJudgesOfOneSessionMakeOneCall(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		release := make(chan struct{})
		mock := judgemock.New(t, judgemock.Hold(release, judgemock.Pass()))
		u = u.judgedAt(mock.URL, script.Healthy("s")).with("VITALS_DATABASE_TIMEOUT=3m")
		var processes []*process
		for range 20 {
			processes = append(processes, u.start("judge", "s"))
		}
		testenv.Await(t, "the call", func() bool { return len(mock.Requests()) > 0 })
		close(release)
		for _, p := range processes {
			p.wait().exits(exitOK)
		}
		equal(t, len(mock.Requests()), 1)
		equal(t, u.runModes(), "deep_success")
	})
}

func TestARetryThatWorksLeavesOnlyTheSuccess(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		// A wait this long takes the job through River's "scheduled" state.
		mock := judgemock.New(t, judgemock.Status(429, "", "Retry-After", "6"), judgemock.Pass())
		u = u.judgedAt(mock.URL, script.Healthy("s"))
		u.run("judge", "s")
		equal(t, u.runModes(), "deep_success")
		equal(t, u.db.Rows(t, `SELECT CASE WHEN max(started_at) - min(started_at) >= 6000 THEN 'waited' END FROM judge_calls`), []string{"waited"})
	})
}

func TestASnoozedRunIsNotLost(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		mock := judgemock.New(t, judgemock.Status(503, "", "Retry-After", "3600"), judgemock.Pass())
		u = u.judgedAt(mock.URL, script.Healthy("s"))
		u.try("judge", "s").exits(exitFailed).warns("queued for a retry")
		u.run("judge", "--queued").warns("no queued run is due", "1 session queued for a retry")
		equal(t, u.runModes(), "deep_failed")

		u.skipTheWait()
		u.scan("logs")
		equal(t, len(mock.Requests()), 1) // a scan sends nothing without judge.auto
		u.run("judge", "--queued").prints("Judged by")
		equal(t, u.runModes(), "deep_success")
	})
}

func TestAKilledRunIsFinishedByTheNext(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		mock := judgemock.New(t, judgemock.Hold(nil, nil), judgemock.Pass())
		u = u.judgedAt(mock.URL, script.Healthy("s")).with("VITALS_JUDGE_CONCURRENCY=1", "VITALS_JUDGE_TIMEOUT=10m")
		p := u.start("judge", "s")
		testenv.Await(t, "the call", func() bool { return len(mock.Requests()) > 0 })
		must(t, p.Process.Kill())
		p.wait()
		u.run("judge", "s")
		equal(t, u.runModes(), "deep_success")
	})
}

func TestAnInterruptedBatchIsRecordedAndNotPaidForLater(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		mock := judgemock.New(t, judgemock.Hold(nil, nil))
		u = u.judgedAt(mock.URL, script.Healthy("a"), script.Healthy("b")).with("VITALS_JUDGE_CONCURRENCY=1", "VITALS_JUDGE_TIMEOUT=10m")
		p := u.start("judge", "a", "b")
		testenv.Await(t, "the call", func() bool { return len(mock.Requests()) > 0 })
		if err := p.Process.Signal(os.Interrupt); err != nil {
			t.Skip("needs a system that can send an interrupt")
		}
		p.wait().exits(exitFailed)
		equal(t, u.runModes(), "deep_failed")
		equal(t, u.db.Rows(t, `SELECT DISTINCT state FROM river_job WHERE kind = 'judge'`), []string{"cancelled"})
	})
}

func TestAVerdictIsPaidForOnceAndSurvivesAFailure(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		mock := judgemock.New(t, judgemock.Goal("fail", aQuote))
		u = u.judgedAt(mock.URL, script.Healthy("s"))
		u.run("judge", "s")
		u.run("judge", "s").warns("already judged")
		equal(t, len(mock.Requests()), 1)
		u.with("VITALS_JUDGE_MODEL=another").run("judge", "s")
		equal(t, len(mock.Requests()), 2)

		mock.Then(judgemock.Status(401, ""))
		u.try("judge", "s", "--force").exits(exitFailed)
		equal(t, u.runModes(), "deep_failed deep_success")
		equal(t, u.show("s").Band, scoring.Red)

		// New weights reach the verdict with no call.
		u.with("VITALS_SCORE_OFF=goal_completion").scan("logs")
		detail := u.show("s")
		equal(t, []any{detail.Mode, detail.Band, len(mock.Requests())}, []any{scored.DeepSuccess, scoring.Green, 3})
	})
}

func TestAVerdictOnAnEarlierRevisionIsStale(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		mock := judgemock.New(t, judgemock.Goal("fail", aQuote), judgemock.Pass())
		u = u.judgedAt(mock.URL, script.Healthy("s"))
		u.run("judge", "s")
		u.writeLogs(script.Healthy("s").Person("Now the tax.").Agent("Done."))
		u.scan("logs")
		equal(t, u.show("s").Mode, scored.Deterministic)
		u.run("show", "s").prints("stale")
		u.run("judge", "s")
		equal(t, []any{u.show("s").Mode, u.runModes()}, []any{scored.DeepSuccess, "deep_success"})
	})
}

func TestAnInventedQuoteIsShownAndCostsNothing(t *testing.T) {
	t.Parallel()
	u := newUser(t).judgedAt(judgemock.New(t, judgemock.Goal("fail", "it deleted the database")).URL, script.Healthy("s"))
	before := u.show("s").Score
	u.run("judge", "s").prints("unverified").fits(80)
	equal(t, u.show("s").Score, before)
}

func TestPreviewIsWhatIsSentAndTruncationIsDisclosed(t *testing.T) {
	t.Parallel()
	secret := testenv.Secret()
	long := script.New("long").Person("THE TASK, with " + secret + " and " + judgeKey)
	for i := range 5000 {
		long.Run(fmt.Sprint("make part", i), "built")
	}
	mock := judgemock.New(t, judgemock.Goal("fail", "THE ANSWER"))
	u := newUser(t).judgedAt(mock.URL, long.Agent("THE ANSWER")).with("VITALS_JUDGE_INPUT_TOKENS=4000")

	preview := u.run("judge", "long", "--preview").prints("THE TASK", "THE ANSWER", "events omitted").omits(secret, judgeKey)
	equal(t, []any{len(mock.Requests()), u.runModes()}, []any{0, ""})
	u.run("judge", "long").warns(strings.TrimSuffix(mock.URL, "/v1"), "bytes", "2 redactions", "truncated to").prints("of 10,002 events")
	equal(t, mock.Requests(), []string{strings.TrimSuffix(preview.stdout, "\n")})
	if size := len(preview.stdout); size > 4*4000 {
		t.Errorf("the request has %d bytes", size)
	}
	equal(t, u.lastRun("long").Truncation.EventsTotal, 10_002)
	u.run("list").prints("Judge (truncated)")
}

func TestARedirectCarriesNothingToAnotherHost(t *testing.T) {
	t.Parallel()
	elsewhere := judgemock.New(t, judgemock.Pass())
	mock := judgemock.New(t, judgemock.Status(307, "", "Location", elsewhere.URL+"/chat/completions"))
	newUser(t).judgedAt(mock.URL, script.Healthy("s")).try("judge", "s").exits(exitFailed).warns("redirect")
	equal(t, len(elsewhere.Requests()), 0)
}
