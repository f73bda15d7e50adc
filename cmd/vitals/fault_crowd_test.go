//go:build linux

package main

import (
	"fmt"
	"testing"
)

func (s *stage) testTenProcesses(t *testing.T) {
	u, alone := s.userFor(t, nil), s.userFor(t, nil)
	commands := [][]string{s.scan.args, s.scan.args, {"scan", "more"}, s.judge.args, s.judge.args, s.approve.args, {"export"}}
	for i := range 3 {
		commands = append(commands, []string{"feedback", "corrected-5", "useful", "--by", fmt.Sprint("rater-", i)})
	}
	var running []*process
	for _, args := range commands {
		running = append(running, u.with("VITALS_DATABASE_TIMEOUT=2m").start(args...))
	}
	for _, p := range running {
		p.wait().exits(exitOK)
	}
	u.run("scan", "logs") // which finishes a rescoring that began before the last session came

	for _, k := range s.tasks() {
		alone.run(k.args...)
	}
	got, want := contents(t, u.db), contents(t, alone.db)
	equal(t, without(want, got), []string{})
	added := without(got, want)
	equal(t, []int{len(added), len(only(added, "rating"))}, []int{3, 3})
	equal(t, u.db.Rows(t, `SELECT count(*) FROM judge_calls`), alone.db.Rows(t, `SELECT count(*) FROM judge_calls`))
}
