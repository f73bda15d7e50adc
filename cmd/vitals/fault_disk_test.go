//go:build linux

package main

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/vitals/vitals/cmd/internal/hosts"
	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/internal/testenv/script"
)

const (
	freeSpace    = "free some space"
	makeWritable = "VITALS_HOME"
)

func (s *stage) testFullDisk(t *testing.T) {
	for _, k := range s.tasks() {
		if s.owner.db.URL == "" {
			inParallel(t, k.name, func(t *testing.T) { s.fillSQLite(t, k) })
			continue
		}
		for _, event := range []string{"INSERT ON " + k.midway, "UPDATE ON river_job"} {
			inParallel(t, k.name+" "+event, func(t *testing.T) {
				u := s.userFor(t, k)
				free := u.db.Fill(t, event)
				r := u.try(k.args...).exits(exitFailed).warns(freeSpace)
				free()
				s.recovers(u, k, r, u.db)
			})
		}
	}
	inParallel(t, "export", s.testExportToFullDisk)
	if s.owner.db.URL == "" { // these write the state root, whatever the engine
		inParallel(t, "consent", s.testConsentOnFullDisk)
		inParallel(t, "hook", s.testHookOnFullDisk)
	}
}

// fillSQLite gives a task ever more room, so that the disk fills ever later in it.
func (s *stage) fillSQLite(t *testing.T, k *task) {
	for freeKiB := 0; ; freeKiB = max(2*freeKiB, 64) {
		u := s.userFor(t, k)
		r := u.tryUnder(testenv.OnSmallDisk(t, u.db.Root, freeKiB), "", k.args...)
		left := s.recovers(u, k, r, u.db.Remains(t))
		t.Logf("with %d KiB free: exit status %d, %d rows to go", freeKiB, r.status, len(without(k.want, left)))
		if r.status == exitOK && freeKiB > 0 {
			return
		}
		holds(t, r.exits(exitFailed).stderr, freeSpace)
	}
}

func (s *stage) testExportToFullDisk(t *testing.T) {
	u, folder := s.userFor(t, nil), filepath.Join(t.TempDir(), "backups")
	file := script.WriteFile(t, filepath.Join(folder, "all.jsonl"), "the last export")
	u.tryUnder(testenv.OnSmallDisk(t, folder, 8), "", "export", "-o", file).exits(exitFailed).warns(file, "no space left", freeSpace)
	left, err := os.ReadDir(folder)
	must(t, err)
	content, err := os.ReadFile(file)
	must(t, err)
	equal(t, fmt.Sprint(len(left), " file: ", string(content)), "1 file: the last export")
	u.tryUnder([]string{"sh", "-c", `"$@" >/dev/full`, "sh"}, "", "export").exits(exitFailed).warns(freeSpace)
	u.run("export", "-o", file).prints("40 sessions")
}

func (s *stage) testConsentOnFullDisk(t *testing.T) {
	u := s.userFor(t, nil)
	full := testenv.OnSmallDisk(t, u.db.Root, 0)
	u.tryUnder(full, "", "consent", "grant", "judge.auto", "--yes").exits(exitFailed).warns(freeSpace)
	u.run("scan", "logs").omits("sending")
	u.run("judge", "stalled-1")

	u.tryUnder(full, "", "consent", "revoke", "judge.send").exits(exitFailed).warns("nothing is granted", freeSpace)
	u.try("judge", "stalled-2").exits(exitFailed).omits("sending")
	u.run("consent", "grant", "judge.send", "--yes")
	u.run("judge", "stalled-2")
}

func (s *stage) testHookOnFullDisk(t *testing.T) {
	u := s.userFor(t, nil)
	event := stopEvent(script.Troubled("hooked").Write(t, t.TempDir()))
	for _, freeKiB := range []int{0, 16} { // too little for the request, and then for the store
		small := testenv.OnSmallDisk(t, u.db.Root, freeKiB)
		r := u.tryUnder(small, event, "hook", "claude-code").exits(exitOK)
		equal(t, r.stdout+r.stderr, "")
		u.tryUnder(small, "", "hook", hosts.DrainFlag).exits(exitOK)
		equal(t, contents(t, u.db), s.before)
	}
	u.run("hook", hosts.DrainFlag) // as the next hook does
	equal(t, u.show("hooked").Band, "red")
}

func (s *stage) testReadOnlyRoot(t *testing.T) {
	bound := testenv.BoundByPermissions(t)
	u := s.userFor(t, nil)
	thaw := freeze(t, u.db.Root)
	commands := [][]string{{"consent", "revoke", "judge.send"}}
	if u.db.URL == "" {
		commands = append(commands, s.scan.args, s.judge.args, s.approve.args, []string{"feedback", "stalled-1", "yes"}, []string{"list"})
	}
	for _, args := range commands {
		u.tryUnder(bound, "", args...).exits(exitFailed).warns(makeWritable)
	}
	log := u.path("more/more-0.jsonl")
	u.tryUnder(bound, "", "score", log).exits(exitOK).prints("red")
	r := u.tryUnder(bound, stopEvent(log), "hook", "claude-code").exits(exitOK)
	equal(t, r.stdout+r.stderr, "")

	r = u.tryUnder(bound, "", s.scan.args...)
	if u.db.URL != "" { // the sessions need nothing of the root
		r.exits(exitOK)
	} else {
		u.with("VITALS_HOME="+filepath.Join(u.db.Root, "new")).tryUnder(bound, "", s.scan.args...).exits(exitFailed).warns(makeWritable)
	}
	thaw()
	s.recovers(u, s.scan, r, u.db)
}

// freeze makes a folder and all in it read-only.
func freeze(t *testing.T, root string) (thaw func()) {
	walk(t, root, func(path string, info fs.FileInfo) { must(t, os.Chmod(path, info.Mode()&^0o222)) })
	thaw = func() {
		walk(t, root, func(path string, info fs.FileInfo) { must(t, os.Chmod(path, info.Mode()|0o200)) })
	}
	t.Cleanup(thaw)
	return thaw
}
