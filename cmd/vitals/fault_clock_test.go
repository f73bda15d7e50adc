//go:build linux

package main

import (
	"os"
	"syscall"
	"testing"
	"time"

	"github.com/vitals/vitals/internal/testenv/judgemock"
	"github.com/vitals/vitals/internal/testenv/script"
)

const year = 365 * 24 * time.Hour

// ahead is a time as River keeps it on either engine.
func ahead(by time.Duration) string {
	return "'" + time.Now().Add(by).UTC().Format("2006-01-02 15:04:05.000") + "'"
}

// The rows are those that vitals wrote, with the times that a wrong clock would have given them.
func (s *stage) testFuture(t *testing.T) {
	inParallel(t, "logs", s.testLogsOfTheFuture)

	inParallel(t, "calls and pauses", func(t *testing.T) {
		mock := judgemock.New(t, busyForAnHour, judgemock.Pass())
		u := s.userFor(t, nil).judgedAt(mock.URL)
		u.try("judge", "stalled-1").exits(exitFailed)
		u.db.Exec(t, `UPDATE judge_calls SET started_at = started_at + $1`, year.Milliseconds())
		u.db.Exec(t, `UPDATE judge_pauses SET ends_at = ends_at + $1`, year.Milliseconds())
		u.db.Exec(t, `UPDATE river_job SET scheduled_at = `+ahead(year)+` WHERE finalized_at IS NULL`)
		equal(t, u.with("VITALS_JUDGE_DAILY_CALLS=1").run("judge", "--queued", "--json").ids(), "stalled-1")

		mock.Then(busyForAnHour) // and a real pause still holds
		u.try("judge", "stalled-2").exits(exitFailed)
		u.try("judge", "stalled-3").exits(exitFailed).warns("asked for no calls until")
	})

	for _, k := range []*task{s.judge, s.approve} {
		inParallel(t, "jobs of "+k.name, func(t *testing.T) {
			u := s.userFor(t, k)
			release := u.db.Stall(t, k.midway)
			p := u.start(k.args...)
			u.awaitRows(`SELECT id FROM river_job WHERE state = 'running'`)
			must(t, p.Process.Kill())
			r := p.wait()
			release()
			u.db.Remains(t)
			u.db.Exec(t, `UPDATE river_job SET state = 'available', attempt = 0, attempted_at = NULL, attempted_by = NULL,
				created_at = `+ahead(20*time.Hour)+`, scheduled_at = `+ahead(20*time.Hour)+` WHERE finalized_at IS NULL`)
			s.recovers(u, k, r, u.db)
			equal(t, u.db.Rows(t, `SELECT id FROM river_job WHERE finalized_at IS NULL`), nil)
		})
	}

	inParallel(t, "leader", func(t *testing.T) {
		u := s.userFor(t, nil)
		u.db.Exec(t, `INSERT INTO river_leader (elected_at, expires_at, leader_id) VALUES (`+ahead(year)+`, `+ahead(year)+`, 'dead')`)
		worker := u.start("worker")
		u.awaitRows(`SELECT id FROM river_job WHERE kind = 'chore'`)
		must(t, worker.Process.Signal(syscall.SIGTERM))
		worker.wait().exits(exitOK)
	})
}

func (s *stage) testLogsOfTheFuture(t *testing.T) {
	u, folder := s.userFor(t, nil), t.TempDir()
	future := time.Now().Add(50 * year).UTC().Truncate(time.Second)
	dated, undated := script.Healthy("dated"), script.Healthy("undated")
	dated.Start, undated.Start = future, time.Time{}
	write := func() {
		for _, log := range []*script.Log{dated, undated} {
			must(t, os.Chtimes(log.Write(t, folder), future, future))
		}
	}
	write()
	equal(t, u.scan(folder).New, 2)
	equal(t, u.scan(folder).Logs.Unchanged, 2)
	dated.Person("Thanks.")
	write()
	equal(t, u.scan(folder).Changed, 1)
	equal(t, *u.show("dated").Started, future)

	// Or they would be the newest sessions, and in every "last 7 days", for fifty years.
	equal(t, u.run("list", "--json", "--since", time.Now().AddDate(0, 0, 3).Format(time.DateOnly)).ids(), "")
	equal(t, len(u.run("list", "--json", "--since", "1h").sessions()), 2)
	u.run("trends")
	equal(t, without(s.before, contents(t, u.db)), []string{})
}
