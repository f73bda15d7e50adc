package main

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"syscall"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/internal/testenv/script"
)

// deliver posts a log as a careful sender does: again, until it gets 202.
func (s *service) deliver(log string) error {
	var r reply
	var err error
	testenv.Await(s.t, "the server to take a log", func() bool {
		r, err = s.attempt("POST", sessionsRoute, log)
		return err != nil || r.status != http.StatusServiceUnavailable
	})
	if err == nil && r.status != http.StatusAccepted {
		err = fmt.Errorf("status %d: %s", r.status, r.body)
	}
	return err
}

// deliverAll posts so many logs from 32 senders, and counts those that have arrived.
func (s *service) deliverAll(count int, log func(n int) string) (delivered *atomic.Int64, wait func() error) {
	var next atomic.Int64
	var senders errgroup.Group
	delivered = &atomic.Int64{}
	for range 32 {
		senders.Go(func() error {
			for n := int(next.Add(1)) - 1; n < count; n = int(next.Add(1)) - 1 {
				if err := s.deliver(log(n)); err != nil {
					return err
				}
				delivered.Add(1)
			}
			return nil
		})
	}
	return delivered, senders.Wait
}

func (u *user) awaitScores() {
	testenv.Await(u.t, "an empty queue", func() bool {
		return len(u.db.Rows(u.t, `SELECT id FROM river_job WHERE kind = 'score' AND state IN ('available', 'running', 'retryable', 'scheduled') LIMIT 1`)) == 0
	})
}

func TestTenThousandPostsSurviveAKilledWorkerAndARestartOfTheDatabase(t *testing.T) {
	t.Parallel()
	const sessions = 10_000
	cluster := testenv.OwnPostgres(t)
	u := userOf(t, cluster.Database)
	s := u.with("VITALS_SERVER_WORKERS=false").serve()
	workers := []*process{u.start("worker"), u.start("worker"), u.start("worker")}

	delivered, wait := s.deliverAll(sessions, func(n int) string { return script.Healthy(fmt.Sprintf("%08d", n)).ClaudeCode() })

	// Both faults come while jobs are held in the middle of their work.
	holdJobs := func(after int64) (release func()) {
		testenv.Await(t, "posts", func() bool { return delivered.Load() >= after })
		release = u.db.Stall(t, "runs")
		testenv.Await(t, "three workers with a job", func() bool {
			return len(u.db.Rows(t, `SELECT DISTINCT attempted_by[cardinality(attempted_by)] FROM river_job WHERE state = 'running' AND kind = 'score'`)) >= len(workers)
		})
		return release
	}
	release := holdJobs(sessions / 10)
	must(t, workers[0].Process.Kill())
	workers[0].wait()
	workers = workers[1:]
	release()

	holdJobs(sessions / 2)
	cluster.Crash()
	s.get("/readyz").is(http.StatusServiceUnavailable)
	s.get("/healthz").is(http.StatusOK)
	cluster.Start()
	testenv.Await(t, "readiness", func() bool { return s.get("/readyz").status == http.StatusOK })
	must(t, wait())

	u.awaitScores()
	equal(t, u.db.Rows(t, `SELECT run_mode, count(*), count(DISTINCT id) FROM runs JOIN sessions ON key = session_key GROUP BY 1`), []string{"deterministic|10000|10000"})
	for _, worker := range workers {
		must(t, worker.Process.Signal(syscall.SIGTERM))
		worker.wait().exits(exitOK)
	}
}
