package main

import (
	"bufio"
	"os"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/testenv/script"
)

func TestAWatchScoresNewAndGrowingLogsWhereAgentsWriteThem(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	log := script.Healthy("first")
	log.Write(t, u.path(".claude/projects/shop"))
	watch := &process{Cmd: u.command("scan", "--watch", "--json"), t: t}
	watch.Stderr = &watch.stderr
	stdout, err := watch.StdoutPipe()
	must(t, err)
	must(t, watch.Start())
	lines := bufio.NewScanner(stdout)
	next := func() (s scored.Session) {
		lines.Scan()
		must(t, json.Unmarshal(lines.Bytes(), &s))
		return s
	}
	next() // the report of the first round

	log.Person("Thanks.").Write(t, u.path(".claude/projects/shop"))
	equal(t, next().Counts.HumanTurns, 2)
	script.Troubled("second").Write(t, u.path(".claude/projects/another"))
	equal(t, next().ID, "second")

	must(t, watch.Process.Signal(os.Interrupt))
	watch.wait().exits(exitOK).warns("watching")
	u.try("scan", "--watch", "-").exits(exitUsage).warns("can't be watched")
}
