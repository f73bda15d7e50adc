//go:build linux

package main

import (
	"net/http"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/internal/testenv/judgemock"
	"github.com/vitals/vitals/internal/testenv/script"
)

const tryAgain = "run the command again"

// The crash comes while each task is held in the middle of its work.
func testServerAway(t *testing.T) {
	cluster := testenv.OwnPostgres(t)
	s := newStage(userOf(t, cluster.Empty(t)))
	users, running := map[*task]*user{}, map[*task]*process{}
	for _, k := range s.tasks() {
		u := s.userFor(t, k)
		u.db.Stall(t, k.midway)
		users[k], running[k] = u, u.start(k.args...)
		testenv.Await(t, "a write to "+k.midway, func() bool { return u.db.IsStalled(t) })
	}

	// A worker's only call is answered while the server is down.
	answer := make(chan struct{})
	mock := judgemock.New(t, busyForAnHour, judgemock.Hold(answer, judgemock.Pass()), judgemock.Pass())
	lasting := s.userFor(t, nil).with("VITALS_JUDGE_CONCURRENCY=1", "VITALS_JUDGE_TIMEOUT=10m").judgedAt(mock.URL)
	lasting.try("judge", "stalled-1", "stalled-2").exits(exitFailed)
	lasting.skipTheWait()
	worker := lasting.start("worker")
	testenv.Await(t, "the worker's call", func() bool { return len(mock.Requests()) == 2 })

	cluster.Crash()
	close(answer)
	results := map[*task]result{}
	for k, p := range running {
		results[k] = p.wait().exits(exitFailed).warns(tryAgain)
	}
	users[s.scan].try("feedback", "stalled-1", "yes").exits(exitFailed).warns("check that it runs")
	cluster.Start()
	for k, u := range users {
		s.recovers(u, k, results[k], u.db)
	}

	testenv.Await(t, "the worker's verdicts", func() bool { return len(only(contents(t, lasting.db), "verdict")) == 3 })
	equal(t, len(mock.Requests()), 3)
	must(t, worker.Process.Signal(syscall.SIGTERM))
	worker.wait().exits(exitOK)
}

// SQLite is away while another program keeps it locked, or once its file is gone.
func (s *stage) testFileAway(t *testing.T) {
	for _, k := range s.tasks() {
		inParallel(t, "locked before "+k.name, func(t *testing.T) {
			u := s.userFor(t, k)
			unlock := u.db.Lock(t)
			r := u.with("VITALS_DATABASE_TIMEOUT=50ms").try(k.args...).exits(exitFailed).warns(tryAgain)
			u.with("VITALS_DATABASE_TIMEOUT=50ms").run("list") // which needs no lock
			unlock()
			s.recovers(u, k, r, u.db)
		})
	}
	inParallel(t, "locked during a call", func(t *testing.T) {
		answer := make(chan struct{})
		mock := judgemock.New(t, judgemock.Hold(answer, judgemock.Pass()))
		u := s.userFor(t, nil).with("VITALS_JUDGE_CONCURRENCY=1", "VITALS_JUDGE_TIMEOUT=10m").judgedAt(mock.URL)
		p := u.with("VITALS_DATABASE_TIMEOUT=1s").start(s.judge.args...)
		testenv.Await(t, "the call", func() bool { return len(mock.Requests()) > 0 })
		unlock := u.db.Lock(t)
		close(answer)
		r := p.wait().exits(exitFailed).warns(tryAgain)
		unlock()
		s.recovers(u, s.judge, r, u.db)
	})
	inParallel(t, "deleted under a server", func(t *testing.T) {
		u := s.userFor(t, nil)
		server := u.serve()
		server.post(sessionsRoute, script.Healthy("kept").ClaudeCode()).is(http.StatusAccepted)
		must(t, os.Remove(filepath.Join(u.db.Root, "vitals.db")))
		server.post(sessionsRoute, script.Healthy("lost").ClaudeCode()).is(http.StatusServiceUnavailable)
		server.get("/readyz").is(http.StatusServiceUnavailable)
	})
}
