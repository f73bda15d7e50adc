package main

import (
	"bufio"
	"fmt"
	"net/http"
	"os"
	"strings"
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

func TestAWatchTellsWhenEachOutageBeginsAndEnds(t *testing.T) {
	t.Parallel()
	s := newUser(t).serve()
	wire := newRelay(s, func(n int) int { return map[int]int{1: http.StatusUnauthorized, 3: http.StatusUnauthorized}[n] })
	u := laptopOf(t, wire.URL, "any")
	u.writeLogs(script.Healthy("s0"))
	watch := &process{Cmd: u.command("scan", "--watch", "--to", wire.URL, "logs"), t: t}
	stderr, err := watch.StderrPipe()
	must(t, err)
	must(t, watch.Start())

	lines := bufio.NewScanner(stderr)
	for i, want := range []string{"keeps trying", "caught up", "keeps trying", "caught up"} {
		if i > 0 {
			must(t, os.Rename(script.Healthy(fmt.Sprint("s", i)).Write(t, u.home), u.path(fmt.Sprintf("logs/s%d.jsonl", i))))
		}
		for found := false; !found; found = strings.Contains(lines.Text(), want) {
			if !lines.Scan() {
				t.Fatalf("the watch ended without saying %q", want)
			}
		}
	}
	must(t, watch.Process.Signal(os.Interrupt))
	watch.wait().exits(exitOK)
	equal(t, s.user.db.Rows(t, `SELECT count(*) FROM sessions`), []string{"4"})
}
