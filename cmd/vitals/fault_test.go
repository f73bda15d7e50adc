//go:build linux

package main

import (
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/internal/testenv/judgemock"
	"github.com/vitals/vitals/internal/testenv/script"
)

// TestFaults has each fault of docs/faults.md meet a store that holds sessions,
// ratings, a verdict and a pending proposal.
func TestFaults(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		s := newStage(u)
		faults := map[string]func(*testing.T){
			"checks":       s.testTheChecks,
			"kills":        s.testKills,
			"full_disk":    s.testFullDisk,
			"read_only":    s.testReadOnlyRoot,
			"changing_log": s.testChangingLog,
			"odd_files":    s.testOddFiles,
			"future":       s.testFuture,
		}
		if u.db.URL == "" {
			faults["away"], faults["ten_processes"] = s.testFileAway, s.testTenProcesses
		} else {
			faults["away"] = testServerAway
		}
		for name, test := range faults {
			inParallel(t, name, test)
		}
	})
}

func inParallel(t *testing.T, name string, test func(*testing.T)) {
	t.Run(name, func(t *testing.T) {
		t.Parallel()
		test(t)
	})
}

// A stage is a store that stays as it is. Faults happen to copies of it.
type stage struct {
	owner *user
	// before is what it holds, all of it acknowledged.
	before                          []string
	tables                          int
	firstScan, scan, judge, approve *task
}

// A task is a command, with what a run of it does where nothing goes wrong.
type task struct {
	name string
	args []string
	// midway is a table that it writes once part of its work is committed.
	midway string
	want   []string
	writes int // system calls
}

func newStage(u *user) *stage {
	u.t.Helper()
	digest := u.propose().Digest
	u = u.with("VITALS_JUDGE_CALLS_PER_MINUTE=1000").judgedAt(judgemock.New(u.t, judgemock.Pass()).URL)
	u.run("judge", "stalled-9")
	for i := range manyLogs {
		[]func(string) *script.Log{script.Troubled, script.Healthy}[i%2](fmt.Sprint("more-", i)).Write(u.t, u.path("more"))
	}
	resumed := script.New("stalled-0").Person("Make the delay double each time.").Agent("I'll start by reading retry.go.").
		Person("Go on.").Agent("Let me open it now.").Person("Well?").Agent("It doubles now.")
	resumed.Write(u.t, u.path("more")) // a rated session goes on

	s := &stage{
		owner: u, before: contents(u.t, u.db), tables: len(u.db.Tables(u.t)),
		firstScan: &task{name: "first scan", args: []string{"scan", "more"}},
		scan:      &task{name: "scan", args: []string{"scan", "logs", "more"}, midway: "runs"},
		judge:     &task{name: "judge", args: strings.Fields("judge stalled-1 stalled-2 stalled-3 corrected-1 corrected-2 corrected-3"), midway: "runs"},
		approve:   &task{name: "approval", args: decision("approve", 0, digest), midway: "runs"},
	}
	for _, k := range append(s.tasks(), s.firstScan) {
		clean := s.userFor(u.t, k)
		p := clean.start(k.args...)
		k.writes = p.awaitWrites(-1)
		p.wait().exits(exitOK)
		k.want = contents(u.t, clean.db)
	}
	return s
}

func (s *stage) tasks() []*task { return []*task{s.scan, s.judge, s.approve} }

// userFor returns a user with a store of their own, ready for a task.
func (s *stage) userFor(t testing.TB, k *task) *user {
	t.Helper()
	place := s.owner.db.Copy
	if k == s.firstScan {
		place = s.owner.db.Empty
	}
	db := place(t)
	u := s.owner.with("VITALS_HOME="+db.Root, "VITALS_DATABASE_URL="+db.URL)
	u.t, u.db = t, db
	return u
}

// contents returns what a fault must make no difference to in the end.
func contents(t testing.TB, db testenv.Database) []string {
	t.Helper()
	return db.Rows(t, `
		SELECT 'session ' || id || ' ' || key FROM sessions
		UNION ALL SELECT 'rating ' || session_key || ' ' || rater || ' ' || verb || ' ' || revision || ' ' || rated_at FROM feedback
		UNION ALL SELECT 'verdict ' || session_key || ' ' || revision FROM runs WHERE run_mode = 'deep_success' AND verdict IS NOT NULL
		UNION ALL SELECT 'transcript ' || key || ' ' || revision || ' ' || generation || ' ' || length(body) FROM sessions JOIN transcripts ON session_key = key
		UNION ALL SELECT 'run ' || session_key || ' ' || run_mode || ' ' || revision || ' ' || coalesce(score, -1) || ' ' || weights FROM runs WHERE cause IS NULL
		UNION ALL SELECT 'finding ' || session_key || ' ' || run_mode || ' ' || signal || ' ' || points FROM findings
		UNION ALL SELECT 'weights ' || version || ' ' || learnt FROM weights
		UNION ALL SELECT 'proposal ' || id || ' ' || status FROM proposals
		UNION ALL SELECT 'decision ' || version || ' ' || action FROM decisions
		ORDER BY 1`)
}

func only(rows []string, kinds ...string) []string {
	return slices.DeleteFunc(slices.Clone(rows), func(row string) bool { return !slices.Contains(kinds, strings.Fields(row)[0]) })
}

// without takes each of the others out of rows, once.
func without(rows, others []string) []string {
	rows = slices.Clone(rows)
	for _, other := range others {
		if i := slices.Index(rows, other); i >= 0 {
			rows = slices.Delete(rows, i, i+1)
		}
	}
	return rows
}

// damage lists what is wrong with a store in which a task has ended with r.
func (s *stage) damage(k *task, r result, now []string) (wrong []string) {
	note := func(what string, rows []string) {
		for _, row := range rows {
			wrong = append(wrong, what+": "+row)
		}
	}
	lasting := []string{"session", "rating", "verdict"}
	if k != s.firstScan {
		note("lost", without(only(s.before, lasting...), now))
	}
	note("invented", without(only(now, lasting...), k.want))
	if len(only(now, "session")) != len(only(now, "transcript")) {
		note("half stored", []string{"a session"})
	}
	if state := only(now, "weights", "proposal", "decision"); len(without(state, k.want)) > 0 &&
		(len(without(state, s.before)) > 0 || strings.Contains(r.stdout, "Approved")) {
		note("half decided", state)
	}
	if r.status == exitOK {
		note("not done", without(k.want, now))
	}
	return wrong
}

// recovers checks what a fault has left of a task, and that the next run ends
// where a clean one does. It returns what was left.
func (s *stage) recovers(u *user, k *task, r result, remains testenv.Database) (left []string) {
	u.t.Helper()
	if len(remains.Tables(u.t)) >= s.tables || k != s.firstScan {
		left = contents(u.t, remains)
	}
	if wrong := s.damage(k, r, left); len(wrong) > 0 {
		u.t.Errorf("%s\nafter %v", strings.Join(wrong, "\n"), r)
	}

	next := k.args
	if len(only(left, "decision")) > 0 { // as the approval says
		next = []string{"scan", "logs"}
	}
	sent := strings.Count(u.run(next...).stderr, "vitals: sending ")
	equal(u.t, sent, len(without(only(k.want, "verdict"), left))) // no stored verdict is paid for again
	equal(u.t, contents(u.t, u.db), k.want)
	equal(u.t, u.db.Rows(u.t, `SELECT id FROM river_job WHERE state = 'running'`), nil)
	if u.db.URL == "" {
		equal(u.t, u.db.Rows(u.t, `PRAGMA integrity_check`), []string{"ok"})
	}
	return left
}

func (s *stage) testTheChecks(t *testing.T) {
	u := s.userFor(t, s.approve)
	failed := result{status: exitFailed}
	equal(t, s.damage(s.approve, failed, s.before), nil)
	holds(t, fmt.Sprint(s.damage(s.approve, result{status: exitOK}, s.before)), "not done")
	holds(t, fmt.Sprint(s.damage(s.approve, result{status: exitFailed, stdout: "Approved"}, s.before)), "half decided")
	u.db.Exec(t, `UPDATE feedback SET rater = 'another' WHERE verb = 'no'`)
	u.db.Exec(t, `DELETE FROM transcripts`)
	u.db.Exec(t, `UPDATE proposals SET status = 'approved'`)
	holds(t, fmt.Sprint(s.damage(s.approve, failed, contents(t, u.db))), "lost: rating", "invented: rating", "half stored", "half decided")
}

// tryUnder is pipe, with vitals started by another command.
func (u *user) tryUnder(starter []string, input string, args ...string) result {
	u.t.Helper()
	p := &process{Cmd: u.with("PATH=" + os.Getenv("PATH")).command(args...), t: u.t}
	program, err := exec.LookPath(starter[0])
	must(u.t, err)
	p.Path, p.Args = program, slices.Concat(starter, p.Args)
	p.Stdin, p.Stdout, p.Stderr = strings.NewReader(input), &p.stdout, &p.stderr
	must(u.t, p.Start())
	r := p.wait()
	r.args = args
	return r
}
