package main

import (
	"fmt"
	"io"
	"os"
	"runtime"
	"testing"

	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/internal/testenv/script"
)

// manyLogs is enough for two batches, so a scan can stop between them.
const manyLogs = 60

// writeManyLogs fills the folder "logs", and returns the rows of one clean scan of it.
func (u *user) writeManyLogs() []string {
	u.t.Helper()
	for i := range manyLogs {
		u.writeLogs([]func(string) *script.Log{script.Troubled, script.Healthy, script.Healthy}[i%3](fmt.Sprint("session-", i)))
	}
	clean := u.withAnotherStore()
	equal(u.t, clean.scan("logs").New, manyLogs)
	return clean.rows()
}

func (u *user) awaitRows(query string) {
	u.t.Helper()
	testenv.Await(u.t, query, func() bool { return len(u.db.Rows(u.t, query)) > 0 })
}

func (p *process) kill() {
	p.t.Helper()
	must(p.t, p.Process.Kill())
	p.wait()
}

func TestScansAtOnceEndLikeOneScan(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		want := u.writeManyLogs()
		for _, scan := range []*process{u.start("scan", "logs"), u.start("scan", "logs"), u.start("scan", "logs")} {
			scan.wait().exits(exitOK).prints(fmt.Sprint("Scored ", manyLogs, " sessions"))
		}
		equal(t, u.rows(), want)
	})
}

// The killed scans also read standard input, which stays open, so that none can finish first.
func TestKilledScanIsFinishedByTheNext(t *testing.T) {
	t.Parallel()
	const runningJob = `SELECT id FROM river_job WHERE state = 'running'`
	stalledAt := func(table string, inJob bool) func(*user) {
		return func(u *user) {
			u.scan()
			release := u.db.Stall(u.t, table)
			scan := u.start("scan", "logs", "-")
			if inJob {
				u.awaitRows(runningJob)
			}
			testenv.Await(u.t, "a write to "+table, func() bool { return u.db.IsStalled(u.t) })
			scan.kill()
			release()
			equal(u.t, len(u.db.Rows(u.t, runningJob)) > 0, inJob)
			equal(u.t, u.db.Rows(u.t, `SELECT session_key FROM runs`), nil)
		}
	}
	for point, killScan := range map[string]func(*user){
		"while migrating": func(u *user) {
			scan := u.start("scan", "logs", "-")
			testenv.Await(u.t, "the first table", func() bool { return len(u.db.Tables(u.t)) > 0 })
			scan.kill()
		},
		"between batches": func(u *user) {
			u.scan()
			scan := u.start("scan", "logs", "-")
			u.awaitRows(`SELECT session_key FROM runs`)
			scan.kill()
		},
		"between a session and its job":  stalledAt("river_job", false),
		"with a job running":             stalledAt("runs", true),
		"between a run and its findings": stalledAt("findings", true),
	} {
		t.Run(point, func(t *testing.T) {
			t.Parallel()
			onBothEngines(t, func(t *testing.T, u *user) {
				want := u.writeManyLogs()
				killScan(u)
				u.scan("logs") // River's own rescue would take an hour
				equal(t, u.rows(), want)
			})
		})
	}
}

func TestInterruptedScanSaysSoAndKeepsWhatItStored(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("Windows can't send an interrupt")
	}
	onBothEngines(t, func(t *testing.T, u *user) {
		want := u.writeManyLogs()
		u.scan()
		scan := u.start("scan", "logs", "-")
		_, err := io.WriteString(scan.stdin, `{"messages": [`)
		must(t, err)
		u.awaitRows(`SELECT key FROM sessions`)
		must(t, scan.Process.Signal(os.Interrupt))
		scan.wait().exits(exitFailed).warns("interrupted")

		equal(t, u.scan("logs").New < manyLogs, true)
		equal(t, u.rows(), want)
	})
}
