package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vitals/vitals/internal/testenv/script"
	"github.com/vitals/vitals/pipeline"
	"github.com/vitals/vitals/scoring"
)

// markRuns dates every run back, so that rewrittenRuns can tell which were written since.
func (u *user) markRuns() { u.db.Exec(u.t, `UPDATE runs SET finished_at = 0`) }

func (u *user) rewrittenRuns() []string {
	return u.db.Rows(u.t, `SELECT s.id FROM runs JOIN sessions s ON s.key = session_key WHERE finished_at > 0 ORDER BY 1`)
}

func TestReportGivesTheBandsTheWorstTheProblemsAndTheNextCommand(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		u.writeLogs(script.Healthy("good"), script.New("short").Person("hi"))
		u.run("scan", "logs").prints("Scored 2 sessions (2 new)", "1 green, 0 yellow, 0 red, 1 too short", "See them all: vitals list")

		for i := range 6 {
			u.writeLogs(script.Troubled(fmt.Sprint("bad-", i)))
		}
		report := u.run("scan", "logs").prints("Scored 8 sessions (6 new)", "6 red", "COMMONEST PROBLEMS", "1 more to look at")
		equal(t, strings.Count(report.stdout, " red     bad-"), 5)
		_, next, _ := strings.Cut(report.stdout, "See why: vitals ")
		u.run(strings.Fields(next)...).prints(" red ", "all tests pass")
	})
}

func TestSecondScanReadsNoLogAndWritesNoRun(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		path := script.Troubled("bad").Write(t, u.path("logs"))
		u.write("logs/notes.txt", "no log")
		equal(t, u.scan("logs"), pipeline.ScanReport{Logs: pipeline.Logs{Read: 1, Unknown: 1}, New: 1})
		u.markRuns()
		jobs := u.db.Rows(t, `SELECT id FROM river_job`)

		// A scan that did read the log would now fail on it.
		info, err := os.Stat(path)
		must(t, err)
		script.WriteFile(t, path, strings.Repeat("x", int(info.Size())))
		must(t, os.Chtimes(path, info.ModTime(), info.ModTime()))

		equal(t, u.scan("logs", path), pipeline.ScanReport{Logs: pipeline.Logs{Unchanged: 1, Unknown: 1}})
		equal(t, u.rewrittenRuns(), nil)
		equal(t, u.db.Rows(t, `SELECT id FROM river_job`), jobs)
	})
}

func TestAppendingRescoresThatSessionAlone(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		resumed, inFile := script.Healthy("resumed"), script.Healthy("first").OpenAI()
		u.writeLogs(resumed, script.Healthy("other"))
		u.write("logs/many.jsonl", inFile)
		u.scan("logs")
		before := u.show("resumed")
		u.markRuns()

		u.writeLogs(resumed.Person("Now the coupons.").Fail("pytest -q", "1 failed, 47 passed").Agent("All tests pass."))
		u.write("logs/many.jsonl", inFile+script.Healthy("second").OpenAI())
		equal(t, u.scan("logs"), pipeline.ScanReport{Logs: pipeline.Logs{Read: 2, Unchanged: 1}, New: 1, Changed: 1})
		equal(t, u.rewrittenRuns(), []string{"resumed", "second"})

		after := u.show("resumed")
		if len(after.Runs) != 1 || after.Key != before.Key || after.Revision == before.Revision || *after.Score >= *before.Score {
			t.Errorf("got %+v after %+v", after, before)
		}
		equal(t, u.stored(), u.run("score", "--json", "logs").sessions())
	})
}

func TestCopiedAndMovedLogsStayOneSession(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		log := script.Healthy("s")
		u.write("backup/s.jsonl.gz", gzipped(log.ClaudeCode()))
		u.writeLogs(log.Person("Thanks.").Agent("You're welcome."))
		u.scan("logs")
		want := u.stored()
		u.markRuns()

		must(t, os.Rename(u.path("logs"), u.path("moved")))
		equal(t, u.scan("moved", "backup"), pipeline.ScanReport{Logs: pipeline.Logs{Read: 2}})
		equal(t, u.show("s").Source, filepath.Join("moved", "s.jsonl"))
		equal(t, u.rewrittenRuns(), nil)

		must(t, os.RemoveAll(u.path("moved"))) // agents prune their logs
		u.scan(".")
		equal(t, u.stored(), want)
		u.run("show", "s", "--transcript").prints("You're welcome.")
	})
}

func TestASessionInAnOldCopyAndInItsLogIsCountedOnce(t *testing.T) {
	t.Parallel()
	u, log := newUser(t), script.Healthy("went-on")
	u.write("logs/a-backup/went-on.jsonl", log.ClaudeCode())
	u.write("logs/went-on.jsonl", log.Person("And the docs?").Agent("They are up to date.").ClaudeCode())
	report := u.scan("logs/a-backup", "logs/went-on.jsonl")
	equal(t, []int{report.Logs.Read, report.New, report.Changed}, []int{2, 1, 0})
}

func TestUnrelatedLogsThatReuseAnIDAreAllKept(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		u.write("logs/a.json", script.Healthy("1").OpenAI()+script.Troubled("1").OpenAI())
		u.write("logs/b.json", script.Healthy("1").OpenAI())
		equal(t, u.scan("logs").New, 2)

		later := script.New("1").Person("Rename the package.").Agent("Renamed.")
		later.Start = later.Start.AddDate(0, 0, 1)
		u.write("logs/b.json", later.OpenAI())
		equal(t, u.scan("logs").New, 1)
		equal(t, u.stored(), u.run("score", "--json", "logs").sessions())
	})
}

func TestChangedWeightsOrScorerRescoreWithoutTheLogs(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		u.writeLogs(script.Troubled("bad"))
		u.scan("logs")
		original := u.stored()
		u.configure("[score]\nyellow = 0\noff = ['" + script.FalseClaim + "']")
		want := u.run("score", "--json", "logs").omits(script.FalseClaim, `"weights":"default"`, `"red"`).sessions()
		must(t, os.RemoveAll(u.path("logs")))

		equal(t, u.scan().Rescored, 1)
		equal(t, u.stored(), want)
		equal(t, u.scan().Rescored, 0)
		u.configure("")
		equal(t, u.scan().Rescored, 1)
		equal(t, u.stored(), original)

		u.db.Exec(t, `UPDATE runs SET scorer = 'earlier'`)
		equal(t, u.scan().Rescored, 1)
		equal(t, u.db.Rows(t, `SELECT scorer FROM runs`), []string{scoring.Version})
	})
}

func TestDamagedTranscriptIsReportedAndHoldsBackNoOtherScore(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		u.writeLogs(script.Healthy("damaged"), script.Healthy("whole"))
		u.scan("logs")
		key := u.show("damaged").Key
		u.db.Exec(t, `UPDATE transcripts SET body = $1 WHERE session_key = $2`, []byte("rot"), key)
		u.markRuns()
		u.with("VITALS_SCORE_GREEN=90").try("scan", "logs").exits(exitFailed).warns("1 of the stored sessions could not be scored", key)
		equal(t, u.rewrittenRuns(), []string{"whole"})
	})
}

func TestNewerStoreIsRefusedAndLeftAlone(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		u.scan()
		u.db.Exec(t, `INSERT INTO vitals_schema (version_id, is_applied) VALUES (9999, TRUE)`)
		u.writeLogs(script.Healthy("s"))
		for _, args := range [][]string{{"scan", "logs"}, {"list"}, {"show", "s"}} {
			u.try(args...).exits(exitFailed).warns("a newer vitals wrote this store", "upgrade")
		}
		equal(t, u.rows(), nil)
	})
}
