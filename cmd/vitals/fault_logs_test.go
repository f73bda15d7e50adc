//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/internal/testenv/script"
)

// batchLog is too long for a scan to read it all before it must write. A
// field that nobody reads makes it so at little cost.
func batchLog(prefix string, sessions int) (log string, ids []string) {
	var lines strings.Builder
	for i := range sessions {
		ids = append(ids, fmt.Sprintf("%s-%03d", prefix, i))
		line := script.New(ids[i]).Person("Say hello.").Agent("Hello.").OpenAI()
		fmt.Fprintf(&lines, `{"unread": %q, %s`, strings.Repeat(ids[i], 4000), line[1:])
	}
	return lines.String(), ids
}

// readSoFar returns how far the process has come in a file that it has open.
func (p *process) readSoFar(path string) int {
	handles, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", p.Process.Pid))
	for _, handle := range handles {
		if target, _ := os.Readlink(handle); target == path {
			return p.procNumber("fdinfo/"+filepath.Base(handle), "pos:")
		}
	}
	return 0
}

// holdWrites keeps a scan from storing anything, and so from reading far ahead.
func (u *user) holdWrites() (release func()) {
	if u.db.URL == "" {
		return u.db.Lock(u.t)
	}
	return u.db.Stall(u.t, "sessions")
}

func (s *stage) testChangingLog(t *testing.T) {
	old, oldIDs := batchLog("old", 150)
	other, otherIDs := batchLog("new", 150)
	for name, c := range map[string]struct {
		change func(path string) error
		// The scan fails where it can't read the old log to its end.
		status int
		then   []string
	}{
		"truncated":   {func(path string) error { return os.Truncate(path, 0) }, exitFailed, nil},
		"overwritten": {func(path string) error { return os.WriteFile(path, []byte("\n"+other), 0o600) }, exitFailed, otherIDs},
		"replaced":    {func(path string) error { return os.Rename(script.WriteFile(t, path+".new", other), path) }, exitOK, otherIDs},
		"deleted":     {os.Remove, exitOK, nil},
	} {
		inParallel(t, name, func(t *testing.T) {
			u := s.userFor(t, nil)
			folder, err := filepath.EvalSymlinks(t.TempDir())
			must(t, err)
			path := script.WriteFile(t, filepath.Join(folder, "batch.jsonl"), old)
			release := u.holdWrites()
			scan := u.with("VITALS_DATABASE_TIMEOUT=2m").start("scan", folder)
			testenv.Await(t, "the reading", func() bool { return scan.readSoFar(path) > 0 })
			must(t, c.change(path))
			release()

			r := scan.wait().exits(c.status).omits("corrupt")
			read := u.idsBesideTheStage()
			if c.status == exitFailed {
				r.warns("batch.jsonl: ", "scan again")
				equal(t, len(read) < len(oldIDs), true)
			} else {
				equal(t, len(read), len(oldIDs))
			}
			equal(t, read, oldIDs[:len(read)])

			u.run("scan", folder)
			equal(t, u.idsBesideTheStage(), append(append([]string{}, c.then...), read...))
			equal(t, without(s.before, contents(t, u.db)), []string{})
		})
	}
}

// idsBesideTheStage returns those of the scored sessions that a test has added, in order.
func (u *user) idsBesideTheStage() []string {
	ids := u.db.Rows(u.t, `SELECT id FROM sessions JOIN runs ON session_key = key AND run_mode = 'deterministic'
		WHERE id NOT LIKE 'stalled-%' AND id NOT LIKE 'corrected-%'`)
	slices.Sort(ids)
	return append([]string{}, ids...)
}

func (s *stage) testOddFiles(t *testing.T) {
	u, folder := s.userFor(t, nil), t.TempDir()
	at := func(name string) string { return filepath.Join(folder, name) }
	script.Healthy("plain").Write(t, at("sub"))
	closed := []string{script.Healthy("closed").Write(t, folder), filepath.Dir(script.Healthy("inside").Write(t, at("shut")))}
	for link, target := range map[string]string{
		"self.jsonl": "self.jsonl", "ping.jsonl": "pong.jsonl", "pong.jsonl": "ping.jsonl", "sub/up": "..", "sub/here": ".",
		"nowhere.jsonl": "absent", "twin.jsonl": "sub/plain.jsonl", "piped.jsonl": "pipe.jsonl", "endless.jsonl": "/dev/zero",
	} {
		must(t, os.Symlink(target, at(link)))
	}
	must(t, syscall.Mkfifo(at("pipe.jsonl"), 0o600))
	for _, path := range closed {
		must(t, os.Chmod(path, 0))
	}

	bound := testenv.BoundByPermissions(t)
	r := u.tryUnder(bound, "", "scan", folder)
	for _, path := range closed {
		must(t, os.Chmod(path, 0o700))
	}
	r.exits(exitFailed).warns("closed.jsonl: permission denied", "shut: permission denied")
	equal(t, u.idsBesideTheStage(), []string{"plain"})

	equal(t, u.tryUnder(bound, "", "scan", folder).exits(exitOK).stderr, "")
	equal(t, u.idsBesideTheStage(), []string{"closed", "inside", "plain"})
	u.try("scan", at("ping.jsonl")).exits(exitFailed).warns("ping.jsonl: too many")
	equal(t, without(s.before, contents(t, u.db)), []string{})
}
