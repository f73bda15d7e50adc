package main

import (
	"os"
	"testing"

	"github.com/vitals/vitals/internal/testenv/script"
	"github.com/vitals/vitals/pipeline/trace/replay"
)

func TestReplayStepsThroughALogWithoutAStore(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	log := script.Troubled("s1").Write(t, u.home)
	u.run("replay", log).prints("16 steps", "Fix test_expired_coupon", "▲ "+script.FalseClaim)

	steps := decode[replay.Walk](u.run("replay", log, "--json", "--from", "4", "--stop-at", "5")).Steps
	if len(steps) != 2 || steps[0].PairedWith != steps[1].ID {
		t.Fatalf("%+v", steps)
	}
	u.write("result.txt", "\ufeff48 passed\r\nin 1 s\r\n")
	edited := decode[replay.Walk](u.run("replay", log, "--json", "--edit", steps[1].ID+"=@result.txt"))
	if edited.InvalidFrom.Number != 6 || edited.Steps[4].Text != "48 passed\nin 1 s" {
		t.Errorf("%+v", edited)
	}
	u.write("utf16.txt", "\xff\xfeo\x00k\x00\r\x00\n\x00")
	equal(t, decode[replay.Walk](u.run("replay", log, "--json", "--edit", "5=@utf16.txt")).Steps[4].Text, "ok")
	u.run("replay", log, "--edit", "5=@@home").prints("@home", "stops being valid at step 6").omits("all tests pass")
	if entries, _ := os.ReadDir(u.db.Root); len(entries) > 0 {
		t.Errorf("an offline replay left %v", entries)
	}
}

func TestReplayRefusesWrongUsage(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	log := script.Healthy("s1").Write(t, u.home)
	for want, args := range map[string][]string{
		`no step "e9"`:            {"--from", "e9"},
		"need a step":             {"--stop-at", ""},
		"STEP=TEXT":               {"--edit", "1"},
		"absent.txt":              {"--edit", "1=@absent.txt"},
		"--repeat needs --live":   {"--repeat", "3"},
		"from 1 to 1000":          {"--live", "--repeat", "0"},
		"don't go together":       {"--live", "--serve"},
		"VITALS_REPLAY_BASE_URL":  {"--live"},
		"must be a loopback addr": {"--serve", "--listen", ":0"},
	} {
		u.try(append([]string{"replay", log}, args...)...).exits(exitUsage).warns(want)
	}
}
