package main

import (
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/internal/testenv/script"
	"github.com/vitals/vitals/pipeline"
)

// A relay stands before a server, keeps what it is sent, and fails on request.
type relay struct {
	*httptest.Server
	mutex  sync.Mutex
	bodies []string
	// refuse returns a status for the nth request, or 0 to pass it on.
	refuse func(n int) int
}

func newRelay(s *service, refuse func(n int) int) *relay {
	r := &relay{refuse: refuse}
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		unpacked, err := gzip.NewReader(request.Body)
		if err != nil {
			s.t.Error(err)
			return
		}
		body, _ := io.ReadAll(unpacked)
		r.mutex.Lock()
		defer r.mutex.Unlock()
		r.bodies = append(r.bodies, string(body))
		if status := r.refuse(len(r.bodies)); status != 0 {
			w.Header().Set("Location", s.URL+sessionsRoute)
			w.WriteHeader(status)
			return
		}
		answer, _ := s.attempt("POST", request.URL.RequestURI(), string(body), "Content-Type", request.Header.Get("Content-Type"))
		w.WriteHeader(answer.status)
		_, _ = io.WriteString(w, answer.body)
	}))
	s.t.Cleanup(r.Close)
	return r
}

func (r *relay) received() string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return strings.Join(r.bodies, "")
}

func laptopOf(t *testing.T, url, token string) *user {
	u := newUser(t).with("VITALS_TOKEN=" + token)
	u.run("consent", "grant", "server.push", "--for", url, "--yes")
	return u
}

func (u *user) push(url string, args ...string) pipeline.PushReport {
	u.t.Helper()
	return decode[pipeline.PushReport](u.run(append([]string{"scan", "--json", "--to", url, "logs"}, args...)...))
}

func TestAPushIsRedactedOnTheLaptopAndSendsOnlyWhatIsNew(t *testing.T) {
	t.Parallel()
	s := newUser(t).serve()
	wire := newRelay(s, func(int) int { return 0 })
	u, secret := laptopOf(t, wire.URL, "any"), testenv.Secret()
	leaky := script.Troubled("leaky").Person("Use " + secret).Agent("I will.")
	u.writeLogs(leaky)
	two := script.Healthy("one").OpenAI() + "\n" + script.Troubled("two").OpenAI() + "\n"
	u.write("logs/many.jsonl", two)

	equal(t, u.push(wire.URL).New, 3)
	equal(t, strings.Contains(wire.received(), secret), false)
	equal(t, u.stored(), nil)
	for _, alone := range u.run("score", "--json", "logs").sessions() {
		there := s.session(alone.ID)
		equal(t, there.Revision, alone.Revision)
		equal(t, there.Result, alone.Result)
	}

	equal(t, u.push(wire.URL), pipeline.PushReport{Logs: pipeline.Logs{Unchanged: 2}})
	u.writeLogs(leaky.Person("Thanks."))
	u.write("logs/many.jsonl", two+script.Healthy("three").Person("More.").OpenAI()+"\n")
	equal(t, u.push(wire.URL), pipeline.PushReport{Logs: pipeline.Logs{Read: 2}, Sent: 2, New: 1, Changed: 1})
	equal(t, u.push(wire.URL, "--again", "--tag", "v2"), pipeline.PushReport{Logs: pipeline.Logs{Read: 2}, Sent: 4})
	equal(t, s.session("leaky").Tags, []string{"v2"})

	u.scan("logs")
	u.run("forget", "leaky", "--yes")
	u.writeLogs(leaky.Person("Private."))
	equal(t, u.push(wire.URL).Forgotten, 1)
	equal(t, strings.Contains(wire.received(), "Private."), false)
}

func TestAPushGoesOnWhereItStopped(t *testing.T) {
	t.Parallel()
	s := newUser(t).serve()
	wire := newRelay(s, func(n int) int { return map[int]int{1: http.StatusBadGateway, 3: http.StatusUnauthorized}[n] })
	u := laptopOf(t, wire.URL, "any")
	var log strings.Builder
	for i := range 250 {
		log.WriteString(script.Healthy(fmt.Sprint("s", i)).Person(fmt.Sprint("Number ", i)).OpenAI() + "\n")
	}
	u.write("logs/all.jsonl", log.String())
	u.try("scan", "--to", wire.URL, "logs").exits(exitFailed).warns("refused VITALS_TOKEN", "200 sessions arrived")
	u.run("scan", "--to", wire.URL, "logs").prints("Sent 50 sessions", "50 new").fits(80)
	equal(t, s.user.db.Rows(t, `SELECT count(*) FROM sessions`), []string{"250"})
}

func TestASessionThatIsTooLargeHoldsBackNoOther(t *testing.T) {
	t.Parallel()
	s := newUser(t).with("VITALS_SERVER_UNPACKED_MIB=1").serve()
	u := laptopOf(t, s.URL, s.user.newToken("laptop", "ingest"))
	u.writeLogs(script.Healthy("a"), script.Healthy("large").Run("cat notes", strings.Repeat("word ", 300_000)), script.Healthy("z"))
	for _, sent := range []string{"Sent 2 sessions", "Nothing new"} {
		u.try("scan", "--to", s.URL+"/", "logs").exits(exitFailed).prints(sent).warns("large.jsonl", "server.unpacked_mib")
	}
}

func TestNothingIsPushedWithoutConsentForThatVeryServer(t *testing.T) {
	t.Parallel()
	s := newUser(t).serve()
	redirecting := newRelay(s, func(int) int { return http.StatusTemporaryRedirect })
	u := laptopOf(t, redirecting.URL, s.Token)
	u.writeLogs(script.Healthy("s"))
	u.try("scan", "--to", s.URL, "logs").exits(exitFailed).warns("vitals consent grant server.push --for " + s.URL)
	u.try("scan", "--to", redirecting.URL, "logs").exits(exitFailed).warns("redirects")
	laptopOf(t, s.URL, s.Token).try("scan", "--to", s.URL+"/api/v1", u.path("logs")).exits(exitFailed).warns("without /api/v1")
	u.with("VITALS_TOKEN=").try("scan", "--to", redirecting.URL, "logs").exits(exitUsage).warns("VITALS_TOKEN")
	u.try("scan", "--to", "", "logs").exits(exitUsage).warns("--to must look like")
	equal(t, s.user.db.Rows(t, `SELECT id FROM sessions`), nil)
}
