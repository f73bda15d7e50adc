package main

import (
	"bytes"
	"compress/gzip"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/internal/testenv/script"
	"github.com/vitals/vitals/scoring"
)

func gzipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(text)) // a buffer can't fail
	_ = w.Close()
	return packed.String()
}

func TestSessionScoresTheSameThroughEveryDoor(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		log := script.Troubled("bad")
		log.Start = time.Date(2026, 3, 1, 9, 0, 0, 123_456_789, time.FixedZone("", 2*60*60))
		u.writeLogs(log)
		u.configure("score.yellow = 80")
		want := u.run("score", "--json", "logs").sessions()
		equal(t, want[0].Band, scoring.Red)

		equal(t, u.pipe(log.ClaudeCode(), "score", "--json", "-").sessions(), want)
		equal(t, u.pipe(gzipped(log.ClaudeCode()), "score", "--json", "-", "-").sessions(), want)
		equal(t, u.run("score", "--json", u.write("bad.gz", gzipped(log.ClaudeCode()))).sessions(), want)
		u.scan("logs")
		equal(t, u.stored(), want)
		equal(t, u.run("show", "--json", "bad").sessions(), want)

		piped := u.withAnotherStore().with("VITALS_SCORE_YELLOW=80")
		piped.pipe(log.ClaudeCode(), "scan", "-").exits(exitOK)
		equal(t, piped.stored(), want)
	})
}

func TestRealLogsScoreTheSameWithAndWithoutAStore(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		logs := testenv.Shared(t, "logs")
		scores := map[string]scoring.Result{}
		for _, s := range u.run("score", "--json", logs).sessions() {
			scores[s.Revision] = s.Result
		}
		u.scan(logs)
		stored := u.stored()
		for _, s := range stored {
			equal(t, s.Result, scores[s.Revision])
		}
		equal(t, len(stored), len(scores))
		equal(t, len(stored) > 10, true)
	})
}

func TestJSONHasThePromisedFields(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.writeLogs(script.Troubled("bad"), script.New("short").Person("hi"))
	u.scan("logs")
	wantFields := func(value any, names string) {
		t.Helper()
		have := slices.Collect(maps.Keys(value.(map[string]any)))
		for name := range strings.FieldsSeq(names) {
			if !slices.Contains(have, name) {
				t.Errorf("%s is not among %s", name, have)
			}
		}
	}
	shown := decode[map[string]any](u.run("show", "--json", "--transcript", "bad"))
	finding := shown["findings"].([]any)[0].(map[string]any)
	wantFields(shown, "session_id agent parent_id model revision run_mode score band scorer weights runs feedback events")
	wantFields(finding, "signal points blame summary advice")
	wantFields(finding["evidence"].([]any)[0], "event_id quote")
	wantFields(shown["counts"], "human_turns tool_calls failed_tool_calls rejected_tool_calls interrupts bad_lines")
	wantFields(shown["tokens"], "input output cache_read cache_write")
	wantFields(shown["runs"].([]any)[0], "run_mode revision score cause truncation")
	u.run("show", "--json", "short").prints(`"parent_id":null`, `"score":null,"band":"none"`, `"findings":[]`, `"feedback":[]`)
}

func TestScoreShowsOneSessionInFullAndSeveralAsATable(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.writeLogs(script.Troubled("bad"), script.Healthy("good"))
	u.run("score", "logs/bad.jsonl").prints(" red ", "all tests pass", "Try: ")
	lines := strings.Split(strings.TrimSpace(u.run("score", "logs").stdout), "\n")
	equal(t, len(lines), 3)
	equal(t, strings.Fields(lines[2])[1:3], []string{"red", "bad"})
}

func TestSubagentIsScoredAndShownUnderItsParent(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		helper := script.Troubled("agent-a1")
		helper.ParentID = "main"
		u.writeLogs(script.Healthy("main"), helper)
		equal(t, u.run("score", "--json", "logs").sessions()[0].ParentID, new("main"))

		u.run("scan", "logs").prints("Scored 1 session (1 new, 1 subagent)")
		equal(t, u.run("list", "--json").ids(), "main")
		equal(t, u.show("main").Subagents, []scored.Session{u.show("agent-a1").Session})
		u.run("show", "main").prints("1 subagent", "agent-a1")
	})
}
