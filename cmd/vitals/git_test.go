//go:build unix

package main

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/internal/testenv/script"
)

// A checkout is a user in a worktree of a real repository.
type checkout struct{ *user }

// newCheckout returns a repository with one commit of yesterday, which its remote has too.
func newCheckout(t *testing.T) checkout {
	if _, err := exec.LookPath("git"); err != nil {
		testenv.Missing(t, "needs git on the PATH")
	}
	u := newUser(t).with("PATH="+os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1")
	u.write(".gitconfig", "[user]\nname = Tester\nemail = tester@example.com\n[init]\ndefaultBranch = main\n[push]\ndefault = current\n")
	checkout{u}.git("init", "--bare", "remote")
	checkout{u}.git("clone", "--template=", "remote", "the shop's code")
	c := checkout{u}.in("the shop's code")
	c.stage("README")
	yesterday := checkout{c.with(fmt.Sprintf("GIT_COMMITTER_DATE=%d +0000", time.Now().AddDate(0, 0, -1).Unix()))}
	yesterday.git("commit", "-m", "begin")
	c.git("push")
	return c
}

func (c checkout) in(folder string) checkout {
	other := c.with()
	other.home = c.path(folder)
	return checkout{other}
}

func (c checkout) tryGit(args ...string) (output string, ok bool) {
	command := exec.CommandContext(c.t.Context(), "git", args...)
	command.Dir, command.Env = c.home, c.env
	combined, err := command.CombinedOutput()
	return string(combined), err == nil
}

func (c checkout) git(args ...string) string {
	c.t.Helper()
	output, ok := c.tryGit(args...)
	if !ok {
		c.t.Fatalf("git %s failed:\n%s", args, output)
	}
	return output
}

func (c checkout) refuses(args ...string) string {
	c.t.Helper()
	output, ok := c.tryGit(args...)
	if ok {
		c.t.Fatalf("git %s went through:\n%s", args, output)
	}
	return output
}

func (c checkout) stage(files ...string) {
	for _, file := range files {
		c.write(file, time.Now().String())
		c.git("add", file)
	}
}

func (c checkout) writeProgram(name, content string) {
	must(c.t, os.Chmod(c.write(name, content), 0o750))
}

// worked stores sessions of an hour ago in this worktree.
func (c checkout) worked(logs ...*script.Log) { c.workedIn(".", logs...) }

func (c checkout) workedIn(folder string, logs ...*script.Log) {
	dir := c.t.TempDir()
	for _, log := range logs {
		log.Dir, log.Start = c.path(folder), time.Now().Add(-time.Hour)
		log.Write(c.t, dir)
	}
	c.run("scan", dir)
}

func TestGitHooksNameTheSessionsBehindAChange(t *testing.T) {
	t.Parallel()
	c := newCheckout(t)
	c.run("install", "git", "--yes")
	c.stage("notes.txt")
	lacks(t, c.git("commit", "-m", "with no store"), "vitals")

	c.write("../elsewhere/README", "")
	c.in("../elsewhere").worked(script.Troubled("other-project"))
	c.worked(script.Troubled("went-red"), script.Healthy("went-well"), script.New("unchecked").Person("Change both modules, please.").
		Edit("checked.py", "a", "b").Run("pytest -q", "3 passed").Edit(c.path("né w.py"), "a", "b").Agent("I changed both of them."))

	c.stage("shop/shipping.py", "checked.py")
	lacks(t, c.git("commit", "-m", "sound work"), "vitals")
	c.stage("shop/coupons.py", "né w.py")
	for _, output := range []string{c.in("shop").git("commit", "-m", "doubtful work"), c.git("push")} {
		holds(t, output, "2 agent sessions", "red went-red", "Edited: shop/coupons.py", "Ran nothing after these edits. Edited: né w.py")
		lacks(t, output, "went-wel", "other-pr", "checked.py")
	}

	// Those edits are history now.
	c.stage("shop/coupons.py")
	lacks(t, c.git("commit", "-m", "later work")+c.git("push")+c.git("push", "origin", "HEAD:topic")+c.git("push", "origin", ":topic"), "vitals")
}

func TestStrictGitHooksStopUntilAPersonDecides(t *testing.T) {
	t.Parallel()
	main := newCheckout(t)
	main.git("worktree", "add", "../topic")
	c := main.in("../topic")
	c.run("install", "git", "--strict", "--yes")
	c.worked(script.Troubled("went-red"))

	main.stage("shop/coupons.py") // the same name in another worktree is another file
	main.git("commit", "-m", "by hand")
	c.stage("shop/coupons.py")
	holds(t, c.refuses("commit", "-m", "doubtful"), "went-red", "--no-verify")
	c.git("commit", "--no-verify", "-m", "doubtful")
	holds(t, main.refuses("push", "origin", "topic"), "went-red", "The push was stopped")
	c.run("feedback", "went-red", "yes")
	main.git("push", "origin", "topic")
}

func TestMissingOrFailingVitalsNeverStopsGit(t *testing.T) {
	t.Parallel()
	c := newCheckout(t)
	c.worked(script.Troubled("went-red"))
	c.run("install", "git", "--strict", "--yes")
	c.stage("shop/coupons.py")
	c.refuses("commit", "-m", "doubtful")
	c.configure("no such setting")
	holds(t, c.git("commit", "-m", "doubtful"), "was not checked")

	binary, err := buildBinary()
	must(t, err)
	c.writeProgram("../crashing", "#!/bin/sh\necho garbage; kill -9 $$\n")
	for _, program := range []string{"../crashing", "../missing"} {
		c.configure("")
		c.run("install", "git", "--strict", "--yes")
		for _, hook := range []string{".git/hooks/pre-commit", ".git/hooks/pre-push"} {
			c.write(hook, strings.NewReplacer(binary, program, "/bin/sh", "/bin/sh -eu").Replace(c.contentOf(hook)))
		}
		c.stage("shop/coupons.py")
		c.git("commit", "-m", program)
		c.git("push")
		c.run("uninstall", "git", "--yes")
		must(t, os.RemoveAll(c.path(".git/hooks")))
	}
}

func filesBelow(t *testing.T, folder string) map[string]string {
	files := map[string]string{}
	must(t, filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if info, _ := entry.Info(); err == nil && strings.Contains(strings.TrimPrefix(path, folder), "hooks") {
			link, _ := os.Readlink(path)
			content, _ := os.ReadFile(path)
			files[path] = fmt.Sprint(info.Mode(), link, string(content))
		}
		return err
	}))
	return files
}

func TestGitHooksChainWhatWasThereAndRestoreIt(t *testing.T) {
	t.Parallel()
	const body = "\necho \"${0##*/} $1 read [$(cat)]\" >&2\n[ ! -e refuse ]\n"
	for name, layout := range map[string]struct {
		place func(c checkout)
		runAs string
	}{
		"shell script": {func(c checkout) { c.writeProgram(".git/hooks/pre-push", "#!/usr/bin/env bash"+body) }, "pre-push"},
		"core.hooksPath": {func(c checkout) {
			c.git("config", "core.hooksPath", "tools/hooks")
			c.writeProgram("tools/hooks/pre-push", "#!/bin/sh -eu"+body)
		}, "pre-push"},
		"other program": {func(c checkout) { c.writeProgram(".git/hooks/pre-push", "# git runs this too"+body) }, "pre-push.chained"},
		"link": {func(c checkout) {
			c.writeProgram(".git/hooks/dispatcher", "#!/bin/sh"+body)
			must(c.t, os.Symlink("dispatcher", c.path(".git/hooks/pre-push")))
		}, "pre-push"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := newCheckout(t)
			layout.place(c)
			c.write(".git/hooks/pre-commit", "#!/bin/sh\nexit 1\n") // not executable, so it must stay off
			before := filesBelow(t, c.home)
			c.run("install", "git", "--yes")
			c.run("install", "git", "--strict", "--yes").prints("Installed")
			c.run("install", "git", "--strict", "--yes").prints("already installed")

			holds(t, c.git("push"), layout.runAs+" origin read []")
			c.worked(script.Troubled("went-red"))
			c.stage("shop/coupons.py")
			holds(t, c.refuses("commit", "-m", "doubtful"), "went-red")
			c.run("install", "git", "--yes")
			c.git("commit", "-m", "doubtful")
			c.write("refuse", "")
			refs := fmt.Sprint("refs/heads/main ", strings.TrimSpace(c.git("rev-parse", "main")), " refs/heads/main ", strings.TrimSpace(c.git("rev-parse", "origin/main")))
			holds(t, c.refuses("push"), "went-red", layout.runAs+" origin read ["+refs+"]")
			must(t, os.Remove(c.path("refuse")))
			c.git("push")

			c.run("uninstall", "git", "--yes")
			if diff := cmp.Diff(before, filesBelow(t, c.home)); diff != "" {
				t.Errorf("uninstall didn't restore the hooks:\n%s", diff)
			}
		})
	}
}

func TestGitInstallSaysWhatIsInItsWay(t *testing.T) {
	t.Parallel()
	c := newCheckout(t)
	checkout{c.with("GIT_CEILING_DIRECTORIES=" + c.path("../.."))}.in("..").try("install", "git", "--yes").exits(exitFailed).warns("git repository")
	c.git("config", "core.hooksPath", os.DevNull)
	c.try("install", "git", "--yes").exits(exitFailed).warns("switches hooks off")
}

func TestDoctorFindsAGitHookThatWasReplaced(t *testing.T) {
	t.Parallel()
	c := newCheckout(t)
	c.run("install", "git", "--strict", "--yes")
	holds(t, c.try("doctor").stdout, "strictly")
	c.write(".git/hooks/pre-commit", "#!/bin/sh\n")
	holds(t, c.try("doctor").exits(exitFailed).stdout, "doesn't call vitals", "vitals install git --strict")
}

func TestGitHooksFindAnEditThatIsOldOrOlderThanItsFilesLastCommit(t *testing.T) {
	t.Parallel()
	c := newCheckout(t)
	c.run("install", "git", "--yes")
	commit := func(content string) string {
		c.write("shop/coupons.py", content)
		c.git("add", "shop")
		return c.git("commit", "-m", "work")
	}
	commit("from_a_pull = 1\nlimit = expires + DAY\n")
	c.git("push")
	log := script.Troubled("went-red")
	log.Dir, log.Start = c.home, time.Now().AddDate(0, -3, 0)
	c.run("scan", log.Write(t, t.TempDir()))

	lacks(t, commit("from_a_pull = 2\nlimit = expires + DAY\n")+c.git("push"), "vitals")
	holds(t, commit("from_a_pull = 2\nlimit = expires + 2 * DAY\n"), "went-red")
	holds(t, c.git("push"), "went-red")
	lacks(t, commit("from_a_pull = 3\nlimit = expires + 2 * DAY\n")+commit("limit = expires + DAY\n")+c.git("push"), "vitals")
}

func TestMCPTakesADotForTheWholeRepositoryAndAnswersAPipe(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		c := newCheckout(t)
		c = checkout{c.with("VITALS_HOME="+u.db.Root, "VITALS_DATABASE_URL="+u.db.URL)}
		c.git("worktree", "add", "../né")
		c.stage("shop/coupons.py")
		for id, folder := range map[string]string{"at-top": ".", "below": "docs", "in-worktree": "../né/shop", "next-door": "../né 2"} {
			c.workedIn(folder, script.Healthy(id))
		}
		answers := c.in("shop").pipe(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"sh","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"vitals_sessions","arguments":{"project":"."}}}
`, "mcp").exits(exitOK).stdout
		holds(t, answers, "at-top", "below", "in-worktree")
		lacks(t, answers, "next-door")
	})
}
