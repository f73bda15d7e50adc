package main

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/vitals/vitals/internal/testenv/script"
	"github.com/vitals/vitals/pipeline"
	"github.com/vitals/vitals/scoring"
)

func TestDemoNeverMixesWithRealSessions(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		script.Healthy("real").Write(t, u.path(".claude/projects/shop"))
		u.run("scan", "--demo").warns("scripted").prints("COMMONEST PROBLEMS", " --demo\n").fits(80)
		equal(t, u.db.Tables(t), nil)
		u.try("show", "--demo", "real").exits(exitFailed)
		u.run("show", "--demo", u.run("list", "--demo", "--json", "--limit", "1").ids()).prints("--transcript --demo")

		u.scan()
		u.scan(filepath.Dir(u.db.Root), u.db.Root)
		equal(t, u.run("list", "--json").ids(), "real")
	})
}

func TestDemoShowsOneOfTwoModelsGettingWorse(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	first := u.scan("--demo")
	equal(t, u.scan("--demo"), pipeline.ScanReport{Logs: pipeline.Logs{Unchanged: first.New}})

	type period struct {
		model    string
		isRecent bool
	}
	sessions, troubled := map[period]float64{}, map[period]float64{}
	for _, s := range u.run("list", "--demo", "--json").sessions() {
		p := period{s.Model, time.Since(*s.Started) < 14*24*time.Hour}
		if sessions[p]++; s.Band != scoring.Green {
			troubled[p]++
		}
	}
	equal(t, len(sessions), 4)
	for p, count := range sessions {
		if share := troubled[p] / count; (share > 0.4) != (p == period{"swift-5", true}) {
			t.Errorf("%+v: %.0f%% of the sessions aren't green", p, 100*share)
		}
	}
}
