package main

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/internal/testenv/judgemock"
	"github.com/vitals/vitals/internal/testenv/script"
	"github.com/vitals/vitals/pipeline"
	"github.com/vitals/vitals/pipeline/trends"
)

const sessionsRoute = "/api/v1/sessions"

func (s *service) send(log string, headers ...string) pipeline.Receipt {
	s.t.Helper()
	return bodyOf[pipeline.Receipt](s.post(sessionsRoute, log, headers...).is(http.StatusAccepted))
}

// listed follows the pages of a list, and returns its ids.
func (s *service) listed(query string) string {
	s.t.Helper()
	var ids []string
	for offset := new(0); offset != nil; {
		page := bodyOf[store.Page](s.get(fmt.Sprintf("%s?offset=%d&%s", sessionsRoute, *offset, query)).is(http.StatusOK))
		for _, session := range page.Sessions {
			ids = append(ids, session.ID)
		}
		offset = page.NextOffset
	}
	return strings.Join(ids, " ")
}

func TestAPostedLogIsCommittedWithItsJobAndScoresAsAScannedOne(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		secret := testenv.Secret()
		log := script.Troubled("a/b c").Person("My key is " + secret).Agent("Noted.")
		idle := u.with("VITALS_SERVER_WORKERS=false").serve()
		receipt := idle.send(log.ClaudeCode())
		equal(t, receipt.SessionIDs, []string{"a/b c"})
		must(t, idle.Process.Kill())
		idle.stop()
		equal(t, u.db.Rows(t, `SELECT kind, state FROM river_job`), []string{"score|available"})

		s := u.serve().as(idle.Token)
		posted := s.session(url.PathEscape("a/b c"))
		equal(t, s.get(sessionsRoute+"/"+posted.Key).body, u.run("show", "--json", "a/b c").stdout)
		if transcript := s.get(sessionsRoute + "/" + posted.Key + "/transcript").says("[REDACTED:"); strings.Contains(transcript.body, secret) {
			t.Error("the secret was stored")
		}
		alone := decode[scored.Session](u.pipe(log.ClaudeCode(), "score", "--json", "-"))
		equal(t, posted.Result, alone.Result)
		equal(t, receipt.Sessions, []pipeline.Accepted{{ID: "a/b c", Key: posted.Key, Revision: alone.Revision, Change: "new"}})

		const state = `SELECT generation, (SELECT count(*) FROM river_job WHERE kind = 'score'), (SELECT max(finished_at) FROM runs) FROM sessions`
		before := u.db.Rows(t, state)
		equal(t, s.send(gzipped(log.ClaudeCode()), "Content-Encoding", "gzip").Sessions[0].Change, "unchanged")
		equal(t, s.send(gzipped("\ufeff" + strings.ReplaceAll(log.ClaudeCode(), "\n", "\r\n"))).Sessions[0].Change, "unchanged")
		equal(t, u.db.Rows(t, state), before)

		equal(t, s.send(log.Person("Thanks.").ClaudeCode()).Sessions[0].Change, "changed")
		equal(t, s.session(posted.Key).Counts.HumanTurns, posted.Counts.HumanTurns+1)
	})
}

func TestListsAndReportsAreThoseOfTheCommands(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		u.writeLogs(append(healthyLogs(5), script.Troubled("bad-1"), script.Troubled("bad-2").Person("Is it \"Größer\" now?").Agent("All tests pass."))...)
		u.scan("logs")
		s := u.serve()
		for query, flags := range map[string]string{
			"limit=2": "", "limit=3&sort=score": "--sort score", "limit=1&band=red&agent=claude-code&model=&reverse=true": "--band red --reverse",
			"limit=1&search=coupon": "--search coupon", "search=%22gr%C3%96%C3%9Fer%22": `--search "größer"`, "since=2030-01-01": "--since 2030-01-01",
		} {
			equal(t, s.listed(query), u.run(append([]string{"list", "--json"}, strings.Fields(flags)...)...).ids())
		}
		equal(t, s.listed("search=%22gr%C3%96%C3%9Fer%22"), "bad-2")
		equal(t, s.listed("project=%00%ff"), "")
		equal(t, s.get("/api/v1/trends?by=model").body, u.run("trends", "--by", "model", "--json", "--whole").stdout)

		problems := bodyOf[map[string][]trends.Problem](s.get("/api/v1/problems?limit=10"))["problems"]
		equal(t, problems, decodeAll[trends.Problem](u.run("problems", "--json")))
		equal(t, len(problems) > 0, true)
		for _, problem := range problems {
			equal(t, len(strings.Fields(s.listed(problemQuery(problem.ProblemKey)))), problem.Sessions)
		}
		s.get("/api/v1/pipeline").is(http.StatusOK).says("VITALS_JUDGE_BASE_URL")
		s.get("/api/v1/openapi.yaml").is(http.StatusOK).says("openapi: 3")
	})
}

func TestRatingsAndDecisionsRecordTheTokensName(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		u = u.with("VITALS_SERVER_WORKERS=false") // or the daily job would race the test
		s := u.serve().as(u.newToken("reviewer", "review"))
		s.post("/api/v1/proposals", "").is(http.StatusOK).says(`"status":"none"`)
		u.teach()
		s.post(sessionsRoute+"/stalled-3/feedback", `{"verb": "useful", "note": "right"}`).is(http.StatusOK)
		s.get(sessionsRoute + "/stalled-3").says(`"note":"right","by":"reviewer"`)

		proposal := bodyOf[scored.ProposalView](s.post("/api/v1/proposals", "").is(http.StatusCreated))
		ruling := fmt.Sprintf(`{"state_version": 0, "digest": %q, "acknowledge": true}`, proposal.Digest)
		s.post("/api/v1/proposals/1/approve", strings.Replace(ruling, "true", "false", 1)).is(http.StatusUnprocessableEntity)
		s.post("/api/v1/proposals/1/approve", strings.Replace(ruling, proposal.Digest, "0", 1)).is(http.StatusConflict)
		s.get("/api/v1/proposals/1").says(`"status":"pending"`)
		equal(t, bodyOf[scored.Decision](s.post("/api/v1/proposals/1/approve", ruling).is(http.StatusOK)).By, "reviewer")
		s.post("/api/v1/proposals/1/reject", ruling).is(http.StatusConflict)
		s.get("/api/v1/proposals").says(`"status":"approved"`, `"state_version":1`)
		u.workUntil("the new scores", func() bool { return s.session("stalled-3").Weights != "default" })
	})
}

func TestADeepRunIsQueuedOrSaysWhyNot(t *testing.T) {
	t.Parallel()
	mock := judgemock.New(t, judgemock.Pass())
	u := newUser(t).judgedAt(mock.URL, script.Healthy("s"), script.Healthy("other"))
	s := u.serve()
	s.post(sessionsRoute+"/s/judge", "").is(http.StatusAccepted).says("queued")
	testenv.Await(t, "the verdict", func() bool { return s.session("s").Mode == scored.DeepSuccess })
	s.post(sessionsRoute+"/s/judge", "{}").is(http.StatusOK).says("judged")

	u.run("consent", "revoke", "judge.send")
	s.post(sessionsRoute+"/other/judge", `{"force": true}`).is(http.StatusOK).says("deep_unavailable", "consent", s.session("other").Revision)
	equal(t, len(mock.Requests()), 1)
}

// problemQuery selects a problem's sessions.
func problemQuery(key store.ProblemKey) string {
	return url.Values{"problem": {key.Signal}, "tool": {key.Tool}, "error": {key.Error}}.Encode()
}
