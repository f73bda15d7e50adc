package main

import (
	"crypto/x509"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/internal/testenv/judgemock"
	"github.com/vitals/vitals/internal/testenv/script"
)

func TestTheCommandsAWorkerAndTheServerFindOneStoreByThemselves(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.env = slices.DeleteFunc(u.env, func(pair string) bool { return strings.HasPrefix(pair, "VITALS_") })
	elsewhere := func() *user { // with another working directory
		other := *u
		other.home = t.TempDir()
		return &other
	}
	u.writeLogs(script.Healthy("scanned"))
	u.scan("logs")

	s := elsewhere().with("VITALS_SERVER_WORKERS=false").serve()
	s.post(sessionsRoute+"/scanned/feedback", `{"verb": "yes"}`).is(http.StatusOK)
	s.send(script.Troubled("posted").ClaudeCode())
	s.get(sessionsRoute + "/posted").is(http.StatusAccepted).says("waits for a worker")
	elsewhere().workUntil("the worker's score", func() bool { return s.get(sessionsRoute+"/posted").status == http.StatusOK })

	equal(t, u.run("list", "--json", "--sort", "score").ids(), "posted scanned")
	equal(t, u.show("scanned").Feedback[0].By, "admin")
}

func TestCheckChangesNothing(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		u.run("serve", "--check").prints("would create")
		equal(t, u.db.Tables(t), nil)
		_, err := os.Stat(u.db.Root)
		equal(t, os.IsNotExist(err), true)

		running := u.with("VITALS_SERVER_WORKERS=false").serve()
		address := strings.TrimPrefix(running.URL, "http://")
		equal(t, decode[store.Schema](u.run("serve", "--check", "--json", "--listen", address)).IsCurrent, true)
		u.try("serve", "--listen", address).exits(exitFailed).warns("--listen")

		u.db.Exec(t, `DELETE FROM vitals_schema WHERE version_id = (SELECT max(version_id) FROM vitals_schema)`)
		before := u.everything()
		u.run("serve", "--check").prints("would migrate")
		equal(t, u.everything(), before)

		u.db.Exec(t, `INSERT INTO vitals_schema (version_id, is_applied) VALUES (999, TRUE)`)
		u.try("serve", "--check").exits(exitFailed).warns("newer vitals")
		u.try("serve", "--listen", address).exits(exitFailed).warns("newer vitals") // so it didn't get as far as binding
	})
}

func TestWrongServerSettingsAreFoundBeforeAnythingIsMade(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.try("serve", "--listen", "8484").exits(exitUsage).warns("--listen: server.listen")
	u.with("VITALS_SERVER_TLS_CERT=cert.pem").try("serve").exits(exitUsage).warns("needs server.tls_key")
	u.with("VITALS_SERVER_TLS_CERT=cert.pem", "VITALS_SERVER_TLS_KEY=key.pem").try("serve", "--check").exits(exitUsage).warns("cert.pem")
	u.with("VITALS_TOKEN=two words").try("serve").exits(exitUsage).warns("VITALS_TOKEN").omits("two words")
	u.run("config").prints("127.0.0.1:8484")
	equal(t, u.db.Tables(t), nil)
}

func TestTLSAndJSONLogs(t *testing.T) {
	t.Parallel()
	donor := httptest.NewTLSServer(nil) // of a certificate for loopback, and a client that trusts it
	donor.Close()
	key, err := x509.MarshalPKCS8PrivateKey(donor.TLS.Certificates[0].PrivateKey)
	must(t, err)
	u := newUser(t).with("VITALS_SERVER_TLS_CERT=cert.pem", "VITALS_SERVER_TLS_KEY=key.pem", "VITALS_LOG_FORMAT=json", "VITALS_LOG_LEVEL=debug")
	u.write("cert.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: donor.Certificate().Raw})))
	u.write("key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))

	s := u.serve()
	s.client = donor.Client()
	equal(t, strings.HasPrefix(s.URL, "https://127.0.0.1:"), true)
	s.get("/readyz").is(http.StatusOK)
	for line := range strings.Lines(s.stop().exits(exitOK).warns(`"route":"GET /readyz"`).stderr) {
		equal(t, jsontext.Value(line).IsValid(), true)
	}
}

// The judge's own timeout is longer than a test may take, so only a call that
// was given up lets the process end.
func TestTerminationReturnsTheJobOfAHangingJudge(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		mock := judgemock.New(t, judgemock.Hold(t.Context().Done(), judgemock.Pass()))
		u = u.judgedAt(mock.URL, script.Healthy("s")).with("VITALS_JUDGE_TIMEOUT=1h")
		s := u.serve()
		s.post(sessionsRoute+"/s/judge", "").is(http.StatusAccepted)
		testenv.Await(t, "the call", func() bool { return len(mock.Requests()) == 1 })
		s.stop().exits(exitOK).omits("without waiting")
		equal(t, u.db.Rows(t, `SELECT count(*) FROM river_job WHERE kind = 'judge' AND state IN ('available', 'scheduled')`), []string{"1"})

		mock.Then(judgemock.Pass())
		u.run("judge", "s")
		equal(t, u.show("s").Mode, scored.DeepSuccess)
	})
}
