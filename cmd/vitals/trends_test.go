package main

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/vitals/vitals/internal/testenv/judgemock"
	"github.com/vitals/vitals/internal/testenv/script"
	"github.com/vitals/vitals/pipeline/trends"
)

// writeRun puts a model's sessions into a folder of its name.
func (u *user) writeRun(model string, healthy, troubled int) {
	u.t.Helper()
	for i := range healthy + troubled {
		log := script.Healthy(fmt.Sprint(model, "_", i))
		if i >= healthy {
			log = script.Troubled(log.ID)
		}
		log.Model = model
		log.Write(u.t, u.path(model))
	}
}

func TestTrendsUseThePersonsTimeZoneAndPrices(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	log := script.Healthy("s")
	log.Model, log.Start = "m-4.1", time.Date(2026, 3, 1, 23, 0, 0, 0, time.UTC)
	u.writeLogs(log)
	u.run("scan", "logs", "--tag", "nightly")
	for zone, day := range map[string]string{"UTC": "2026-03-01", "Asia/Tokyo": "2026-03-02"} {
		equal(t, decode[trends.Row](u.with("TZ="+zone).run("trends", "--json")).Key, day)
	}
	u.run("trends", "--by", "tag").prints("nightly", "unknown", "too few").omits("$").fits(80)
	u.configure("[prices.\"m-4.1\"]\ninput = 3\noutput = 15\ncache_read = 0.3\ncache_write = 3.75\n")
	u.run("trends", "--by", "model").prints("$").omits("unknown")
	u.try("trends", "--by", "colour").exits(exitUsage).warns("day, week, model")
}

func TestOneErrorOfOneToolIsOneProblem(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		for i, tries := range []int{1, 1, 6, 6, 6} {
			log := script.New(fmt.Sprint("s", i)).Person("List the open tickets.")
			for try := range tries {
				log.Call("mcp__tickets__search", map[string]any{"query": "open"}, fmt.Sprintf("MCP error: upstream gave 503 (request %d)", 8100+10*i+try), true)
			}
			log.Start = time.Now().Add(-time.Hour)
			u.writeLogs(log.Run("cat tickets.txt", "two are open").Agent("Two are open."))
		}
		u.scan("logs")
		u.run("problems").prints("mcp__tickets__search has failed in 5 sessions since", "s2", "Try:").omits(" 2. ").fits(80)
	})
}

func TestGateDoesNotPassRunsThatCrashedOrFailedAlike(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	for i := range 20 {
		timeless := script.Troubled("")
		timeless.Start = time.Time{}
		task := func(name string) string {
			return script.Healthy("").Person(fmt.Sprint("Thanks, that was ", name, i)).OpenAI()
		}
		good, bad := task("a"), timeless.OpenAI()
		for folder, second := range map[string]string{"good": task("b"), "copied": good, "cut": bad[:len(bad)/2], "empty": "", "alike": bad} {
			u.write(fmt.Sprint(folder, "/a", i, ".json"), good)
			u.write(fmt.Sprint(folder, "/b", i, ".json"), second)
		}
	}
	c := decode[trends.Comparison](u.run("compare", "--json", "--baseline", "good", "--candidate", "copied"))
	equal(t, []int{c.Baseline.Sessions, c.Candidate.Sessions}, []int{40, 20})
	for candidate, status := range map[string]int{"good": exitOK, "cut": exitUndecided, "empty": exitUndecided, "alike": exitFailed} {
		u.try("gate", "--baseline", "good", "--candidate", candidate, "--tolerance", "8").exits(status)
	}
}

func TestARunThatOverwritesAnotherDoesNotInheritItsTag(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	for _, run := range [][2]string{{"v1", "It is done."}, {"v2", "I could not do it."}} {
		u.writeLogs(script.Healthy("task").Person("Go on.").Agent(run[1]))
		u.run("scan", "logs", "--tag", run[0])
	}
	equal(t, u.show("task").Tags, []string{"v2"})
	u.run("compare", "--baseline", "tag=v2", "--candidate", "agent=claude-code").warns("1 session in common")
}

func TestGateExitsByWhatTheDataSupport(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.writeRun("good", 30, 0)
	u.writeRun("bad", 15, 15)
	u.writeRun("three", 0, 3)
	must(t, os.Mkdir(u.path("empty"), 0o700))
	gate := func(baseline, candidate string, more ...string) result {
		return u.try(append([]string{"gate", "--baseline", baseline, "--candidate", candidate}, more...)...)
	}

	gate("good", "bad", "--markdown", "gate.md").exits(exitFailed).prints("Failed", script.FalseClaim).fits(80)
	markdown, err := os.ReadFile(u.path("gate.md"))
	must(t, err)
	equal(t, strings.HasPrefix(string(markdown), "### Session health: failed"), true)
	gate("bad", "good").exits(exitOK).prints("Passed")
	gate("good", "bad", "--tolerance", "60").exits(exitOK)
	equal(t, decode[trends.Gate](gate("three", "three", "--json").exits(exitUndecided)).Needed > 3, true)
	gate("good", "empty").exits(exitUndecided).warns("empty has no session")
	gate("good", "godo").exits(exitFailed).warns("godo")
	gate("good", "modle=good").exits(exitUsage).warns("none of agent, model")
	gate("good", "bad", "--tolerance", "NaN").exits(exitUsage)
	u.run("compare", "--baseline", "good", "--candidate", "bad").prints("The difference is -")
	_, err = os.Stat(u.db.Root + "/vitals.db")
	equal(t, os.IsNotExist(err), true)
}

func TestNeitherJudgingNorNewWeightsLookLikeARegression(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		u = u.judgedAt(judgemock.New(t, judgemock.Goal("fail", aQuote)).URL, script.Healthy("other"))
		u.writeRun("m", 8, 2)
		u.writeRun("m-mini", 8, 2)
		u.scan("m")
		u = u.with("VITALS_SCORE_GREEN=90", "VITALS_WEIGHTS_"+strings.ToUpper(script.FalseClaim)+"=55")
		compare := func() trends.Comparison {
			return decode[trends.Comparison](u.run("compare", "--json", "--baseline", "model=m", "--candidate", "m-mini"))
		}
		equal(t, compare().Difference.Value, 0.0)
		u.try("compare", "--baseline", "model=m", "--candidate", "model=mini").exits(exitFailed).warns("takes a whole name")

		u.scan("m-mini")
		u.run("judge", "m_0", "m_1", "m_2")
		after := compare()
		equal(t, after.Difference.Value, 0.0)
		equal(t, after.Baseline.Sessions, 10)
	})
}
