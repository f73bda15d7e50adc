package main

import (
	"crypto/sha256"
	"database/sql"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/vitals/vitals/cmd/internal/hosts"
	"github.com/vitals/vitals/feedback"
	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/testenv/script"
	"github.com/vitals/vitals/pipeline/trends"
)

// The session of unrollTrace.
const unrolledID = "20260302_090000_a1b2c3"

func unrollTrace(t *testing.T) string {
	text, err := os.ReadFile("../../pipeline/formats/unroll/testdata/v0.4.txt")
	must(t, err)
	return string(text)
}

func (u *user) withHermesHome() *user { return u.with("HERMES_HOME=" + u.path("hermes")) }

// writePulseBundle makes the folder t.artifact, as "pulse bundle" does.
func (u *user) writePulseBundle(trace, sidecar string) {
	u.write("t.artifact/t.py", trace)
	name := "no sidecar — score at verify time"
	if sidecar != "" {
		name = "t.score.json"
		u.write("t.artifact/"+name, sidecar)
	}
	u.write("t.artifact/run-manifest.json", fmt.Sprintf(`{"artifact_schema": 2, "trace": "t.py", "sha256": "%x", "sidecar": %q}`, sha256.Sum256([]byte(trace)), name))
}

func TestNoCommandRunsAnUnrollTrace(t *testing.T) {
	t.Parallel()
	// With PATH, a Python could be found if anything looked for one.
	u := newUser(t).withHermesHome().with("PATH=" + os.Getenv("PATH"))
	proof := fmt.Sprintf("open(%q, 'w').close()", u.path("it-ran"))
	program := strings.Replace(unrollTrace(t), "import time", proof, 1)
	path := u.write("hermes/traces/unrolled/t.py", program)
	must(t, os.Chmod(path, 0o700))
	u.write("in-a-constant.py", strings.Replace(unrollTrace(t), "USAGE = ", "USAGE = "+proof+" or ", 1))
	u.writePulseBundle(program, "")

	equal(t, decode[scored.Session](u.run("score", "--json", path)).Band, "red")
	u.run("scan")
	u.run("show", unrolledID)
	for _, command := range newRoot(&app{}).Commands() {
		u.try(command.Name(), path)
	}
	for _, file := range []string{path, "in-a-constant.py", "t.artifact"} {
		for _, args := range [][]string{{"score"}, {"verify"}, {"replay"}, {"bundle", "-o", "out.jsonl"}, {"diff", file}, {"gate", "--baseline", file, "--candidate"}} {
			u.try(append(args, file)...)
		}
	}
	for _, args := range [][]string{{"score", "-"}, {"verify", "-"}, {"import", "-"}, {"analyze"}, {"doctor"}} {
		u.pipe(program, args...)
	}
	if _, err := os.Stat(u.path("it-ran")); err == nil {
		t.Error("the trace was run")
	}
}

func TestSessionInATraceAndInHermesDatabaseCountsOnce(t *testing.T) {
	t.Parallel()
	for _, order := range [][]string{{"hermes/traces", "hermes/state.db"}, {"hermes/state.db", "hermes/traces"}, {"hermes"}} {
		u := newUser(t).withHermesHome()
		u.write("hermes/traces/unrolled/t.py", unrollTrace(t))
		say := hermesDatabase(t, u.path("hermes"), unrolledID)
		for _, path := range order {
			u.scan(path)
		}
		u.write("hermes/traces/unrolled/only.py", strings.ReplaceAll(unrollTrace(t), unrolledID, "only-traced"))
		say("Are you there?")
		u.scan()
		var found []string
		for _, s := range u.run("list", "--json").sessions() {
			found = append(found, fmt.Sprint(s.ID, " ", s.Counts.HumanTurns, " ", s.Counts.ToolCalls))
		}
		equal(t, strings.Join(found, ", "), unrolledID+" 2 0, only-traced 2 2")
	}
}

func TestDoctorPointsOutTracesThatOthersCanRead(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no modes")
	}
	u := newUser(t).withHermesHome()
	path := u.write("hermes/traces/unrolled/t.py", unrollTrace(t))
	chmod := func(mode fs.FileMode, names ...string) {
		for _, name := range names {
			must(t, os.Chmod(u.path(name), mode))
		}
	}
	u.diagnoses("unroll", hosts.OK, "only you")
	chmod(0o644, "hermes/traces/unrolled/t.py")
	u.diagnoses("unroll", hosts.Warning, "only the mode of")
	chmod(0o755, "hermes", "hermes/traces", "hermes/traces/unrolled")
	u.diagnoses("unroll", hosts.Failed, "other users can read 1 trace").prints("chmod -R go-rwx ", filepath.Dir(path))
}

func (u *user) ratingsOf(id string) string {
	u.t.Helper()
	detail := decode[scored.Detail](u.run("show", "--json", id))
	var verbs []string
	for _, r := range detail.Feedback {
		if verbs = append(verbs, string(r.Verb)); r.Revision != detail.Revision {
			verbs = append(verbs, "(earlier)")
		}
	}
	return strings.Join(verbs, " ")
}

func TestPulsesRatingsAreBoundToTheirSessionsOnce(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		hermesDatabase(t, u.path("hermes"), "first")
		u.try("import", "hermes/state.db").exits(exitFailed).warns("holds no ratings of Pulse's")
		db, err := sql.Open("sqlite", u.path("hermes/state.db"))
		must(t, err)
		defer db.Close()
		_, err = db.ExecContext(t.Context(), `
			ALTER TABLE sessions ADD parent_session_id TEXT;
			ALTER TABLE sessions ADD end_reason TEXT;
			UPDATE sessions SET end_reason = 'compression';
			INSERT INTO sessions VALUES ('compacted', 'cli', 1772355700, 'first', NULL);
			INSERT INTO sessions (id, source, started_at) VALUES ('went-on', 'cli', 1772355600), ('rated', 'cli', 1772355600), ('unrated', 'cli', 1772355600);
			INSERT INTO messages (session_id, role, content, timestamp) VALUES
				('went-on', 'user', 'Hi', 1772359600), ('rated', 'user', 'Hi', 1772355600), ('unrated', 'user', 'Hi', 1772355600);
			CREATE TABLE pulse_results (session_id TEXT, run_at REAL, overall_score INTEGER, feedback_rating INTEGER, outcome_rating INTEGER);
			INSERT INTO pulse_results VALUES ('compacted', 1772356000.5, 60, -1, 0), ('went-on', 1772356000, 90, NULL, 1),
				('rated', 1772356000, 90, 1, 1), ('unrated', 1772356000, 90, NULL, NULL), ('rate', 1772356000, 90, 1, 0)`)
		must(t, err)
		u.run("scan", "hermes/state.db")
		u.run("feedback", "rated", "no")

		first := u.run("import", "--json", "hermes/state.db").warns("1 id that matched no session: rate\n")
		equal(t, decode[feedback.ImportedFromPulse](first), feedback.ImportedFromPulse{Ratings: 4, Earlier: 1, Known: 1, Unmatched: []string{"rate"}, Ambiguous: []string{}})
		for id, want := range map[string]string{"first": "not-useful no", "went-on": "yes (earlier)", "rated": "useful no", "unrated": ""} {
			equal(t, u.ratingsOf(id), want)
		}
		before := u.run("export").stdout
		u.run("import", "hermes").prints("Recorded 0 ratings")
		equal(t, u.run("export").stdout, before)

		// Into an empty store the rated sessions come along, also from a table of before outcomes.
		_, err = db.ExecContext(t.Context(), `ALTER TABLE pulse_results DROP outcome_rating`)
		must(t, err)
		u = u.withAnotherStore()
		u.run("import", "hermes/state.db").prints("Recorded 2 ratings")
		equal(t, len(u.stored()), 2)
	})
}

func TestRatingsInPisLogsAreBoundToTheSessionThatWasAnalysed(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	const entries = `{"type":"message","id":"1","parentId":null,"timestamp":"2026-03-01T09:00:01Z","message":{"role":"user","content":"Hello"}}
{"type":"custom","id":"2","parentId":"1","customType":"pulse:analysis","data":{"sessionId":"origin","sourceEntryId":"1","timestamp":"2026-03-01T09:00:09Z","result":{"score":88}}}
{"type":"custom","id":"3","parentId":"2","customType":"pulse:feedback","data":{"analysisEntryId":"1","kind":"no"}}
{"type":"custom","id":"4","parentId":"3","customType":"pulse:feedback","data":{"analysisEntryId":"1","kind":"yes"}}
`
	for _, id := range []string{"origin", "fork"} {
		u.write("pi/shop/"+id+".jsonl", `{"type":"session","version":3,"id":"`+id+`","timestamp":"2026-03-01T09:00:00Z","cwd":"/shop"}`+"\n"+entries)
	}
	u.try("import", "pi/shop/fork.jsonl").exits(exitFailed).warns("matched no session: origin")
	u.run("import", "pi").prints("Recorded 1 rating from")
	equal(t, []string{u.ratingsOf("origin"), u.ratingsOf("fork")}, []string{"yes", ""})
}

func TestImportSaysThatPulsesWeightsDoNotCarryOver(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.try("import", u.write("w.json", `{"frustration": {"penalty": 12, "useful": 0, "not_useful": 0}}`)).exits(exitFailed).warns("don't carry over")
}

func TestTrendsBySkill(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		u.writeLogs(
			script.Healthy("a").Call("Skill", map[string]any{"skill": "pdf"}, "Loaded.", false),
			script.Troubled("b").Call("skill_view", map[string]any{"name": "pdf"}, "Loaded.", false),
			script.Healthy("c").Call("Read", map[string]any{"name": "notes"}, "Read.", false),
		)
		u.scan("logs")
		row := decode[trends.Row](u.run("trends", "--by", "skill", "--json").prints(`"pdf"`))
		equal(t, row.Sessions, 2)
	})
}
