package main

import (
	"encoding/csv"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/internal/testenv/judgemock"
	"github.com/vitals/vitals/internal/testenv/script"
	"github.com/vitals/vitals/pipeline"
)

func subagentOf(parent string, log *script.Log) *script.Log {
	log.ParentID = parent
	return log
}

var timeOfScoring = regexp.MustCompile(`("run_mode":"deterministic"[^\[\]]*?"finished_at":)"[^"]*"`)

// linesOf leaves out when each score was worked out, which an import does again.
func linesOf(export string) []string {
	return strings.Split(timeOfScoring.ReplaceAllString(export, "$1"), "\n")
}

func TestAnExportFromSQLiteComesBackWholeOnEitherEngine(t *testing.T) {
	t.Parallel()
	from := newUser(t).judgedAt(judgemock.New(t, judgemock.Goal("fail", aQuote)).URL,
		script.Healthy("judged"), script.Troubled("bad"), subagentOf("bad", script.Healthy("helper")), script.Healthy("gone"))
	from.run("scan", "logs", "--tag", "first")
	from.run("judge", "judged")
	from.run("feedback", "bad", "useful", "--note", "spot on")
	from.run("forget", "gone")
	from.run(decision("approve", 0, from.propose().Digest)...)
	export := from.run("export").stdout
	from.run("export", "-o", "all.jsonl.gz").prints("43 sessions")

	onBothEngines(t, func(t *testing.T, to *user) {
		equal(t, decode[pipeline.ImportReport](to.run("import", "--json", from.path("all.jsonl.gz"))), pipeline.ImportReport{Sessions: 43, New: 43})
		to.pipe("\ufeff"+strings.ReplaceAll(export, "\n", "\r\n"), "import", "-").exits(exitOK).prints("0 of them new")
		equal(t, linesOf(to.run("export").stdout), linesOf(export))
		to.scan(from.path("logs"))
		equal(t, to.stored(), from.stored())
	})
}

func TestADamagedExportIsNoticed(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.writeLogs(healthyLogs(3)...)
	u.scan("logs")
	lines := strings.SplitAfter(u.run("export").stdout, "\n")
	other := u.withAnotherStore()
	other.pipe(lines[0]+lines[1], "import", "-").exits(exitFailed).warns("cut short after 1 of its sessions")
	other.pipe(lines[0]+lines[1]+lines[2][:50], "import", "-").exits(exitFailed).warns("standard input: line 3")
	other.pipe(script.Healthy("log").OpenAI(), "import", "-").exits(exitFailed).warns("vitals scan")
	other.pipe(`{"vitals_export":99}`, "import", "-").exits(exitFailed).warns("upgrade vitals")
	equal(t, len(other.stored()), 1)
}

func TestCSVCellsStayTextAndReadBackAsLabels(t *testing.T) {
	t.Parallel()
	u := newUser(t).with("VITALS_FEEDBACK_NAME=a")
	u.writeLogs(script.New("0012").Person(`=HYPERLINK("x");+1`).Agent("That is a formula."))
	u.scan("logs")
	u.run("feedback", "0012", "no")
	table := u.run("export", "--format", "csv").stdout
	rows, err := csv.NewReader(strings.NewReader(table)).ReadAll()
	must(t, err)
	equal(t, []string{rows[1][0], rows[1][1], rows[1][5]}, []string{"'0012", "no", `'=HYPERLINK("x");'+1`})

	other := u.withAnotherStore()
	other.scan("logs")
	other.pipe(table, "import", "-").exits(exitOK)
	equal(t, other.ratings("0012"), "a no")
}

func TestATablesOutcomesGoToTheRevisionsThatItShowed(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	script.Healthy("twice").Write(t, u.path("first"))
	script.Troubled("twice").Write(t, u.path("second"))
	u.writeLogs(script.Healthy("going"))
	u.scan("first", "second", "logs")
	table := strings.NewReplacer("twice,,", "twice,yes,", "going,,", "going,yes,").Replace(u.run("export", "--format", "csv").stdout)
	u.writeLogs(script.Healthy("going").Person("Now the same for returns."))
	u.scan("logs")
	u.pipe(table, "import", "-").exits(exitOK).prints("2 ratings").warns("1 row whose session has changed")
	equal(t, u.ratings("going"), "")
}

func TestForgottenSessionsLeaveNothingAndStayAway(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		const private = "the-words-to-forget"
		old, recent := script.Healthy("old"), script.Healthy("recent")
		old.Start, recent.Start = time.Now().AddDate(0, 0, -100), time.Now()
		named := script.Troubled("named").Person(private)
		named.Start = recent.Start
		u.writeLogs(old, recent, named, subagentOf("named", script.Healthy("helper").Person(private)))
		u.scan("logs")
		u.run("feedback", "named", "no", "--note", private)

		u.try("forget", "named", "absent").exits(exitFailed)
		u.try("forget", "--before", "90d").exits(exitUsage).warns("1 session", "--yes")
		u.try("forget", "--before", "3m", "--yes").exits(exitUsage).warns("minutes")
		u.try("forget").exits(exitUsage)
		equal(t, len(u.stored()), 4)

		u.run("forget", "named").prints("Forgot 2 sessions, subagents included.")
		u.run("forget", "--before", "90d", "--yes").prints("Forgot 1 session.")
		u.writeLogs(named.Agent("It goes on."))
		old.Write(t, u.path("copies"))
		u.run("scan", "logs", "copies").warns("left out 2 forgotten sessions")
		equal(t, u.run("list", "--json", "--subagents").ids(), "recent")
		equal(t, strings.Contains(u.everyByte(), private), false)
	})
}

func TestImportRedactsAnEditedExport(t *testing.T) {
	t.Parallel()
	u, secret := newUser(t), testenv.Secret()
	u.writeLogs(script.Troubled("s").Person("PLACE"))
	u.scan("logs")
	u.run("feedback", "s", "no", "--note", "PLACE")
	other := u.withAnotherStore()
	other.pipe(strings.ReplaceAll(u.run("export").stdout, "PLACE", secret), "import", "-").exits(exitOK)
	equal(t, len(other.show("s").Feedback), 1)
	equal(t, strings.Contains(other.everyByte(), secret), false)
}
