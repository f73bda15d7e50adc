package hosts

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/internal/testenv/expect"
	"github.com/vitals/vitals/internal/testenv/script"
)

// newEnv has a program that doesn't exist, so trying to start it is an error.
func newEnv(t *testing.T) Env {
	root := filepath.Join(t.TempDir(), "root")
	return Env{Binary: filepath.Join(root, "no program"), Root: root, Getenv: func(name string) string {
		return map[string]string{"VITALS_HOME": root}[name]
	}}
}

func holds(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q, %v; want %q", path, got, err, want)
	}
}

func adding(text string) Edit {
	return func(before []byte) ([]byte, error) { return append(before, text...), nil }
}

func TestEditKeepsALinkAModeAndTheFirstBackup(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("needs links and modes")
	}
	env, link := newEnv(t), filepath.Join(t.TempDir(), "settings")
	target := script.WriteFile(t, filepath.Join(t.TempDir(), "dotfile"), "mine ")
	expect.NoError(t, errors.Join(os.Chmod(target, 0o640), os.Symlink(target, link)))
	for range 2 {
		plan := &Plan{Env: env}
		expect.NoError(t, errors.Join(plan.Edit(link, 0o600, adding("+")), plan.Apply()))
	}
	holds(t, target, "mine ++")
	holds(t, link+backupSuffix, "mine ")

	plan := &Plan{Env: env}
	roughly := func(now []byte) ([]byte, error) { return bytes.Replace(now, []byte(" ++"), nil, 1), nil }
	expect.NoError(t, errors.Join(plan.Undo(link, roughly), plan.Apply()))
	holds(t, target, "mine ")
	if to, _ := os.Readlink(link); to != target || modeOf(target, 0) != 0o640 {
		t.Errorf("the link leads to %q, with the mode %o", to, modeOf(target, 0))
	}
}

func TestPlanThatCannotBeAppliedChangesNothing(t *testing.T) {
	t.Parallel()
	for want, spoil := range map[string]func(path string) error{
		"changed meanwhile": func(path string) error { return os.WriteFile(path, []byte("newer"), 0o600) },
		"read-only":         func(path string) error { return os.Chmod(path, 0o400) },
		"keep a backup":     func(path string) error { return os.Mkdir(path+backupSuffix, 0o700) },
	} {
		plan, dir := &Plan{Env: newEnv(t)}, t.TempDir()
		first, second := script.WriteFile(t, filepath.Join(dir, "a"), "mine"), script.WriteFile(t, filepath.Join(dir, "b"), "mine")
		expect.NoError(t, errors.Join(plan.Edit(first, 0o600, adding("+")), plan.Edit(second, 0o600, adding("+")), spoil(second)))
		if err := plan.Apply(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		holds(t, first, "mine")
	}
}

func TestHookCommandIsFoundAgain(t *testing.T) {
	t.Parallel()
	for _, path := range []string{"/usr/bin/vitals", "/Ann's tools/vitals", `/a "b" $c/é`, "/x hook git --home /y", "/''"} {
		path = filepath.FromSlash(path)
		line := Env{Binary: path, Root: path}.HookCommand("git", "pre-push")
		for _, text := range []string{"# it's a script\nexec " + line + " || true\n", "& " + ForPowerShell(line)} {
			if binary, root, _ := FindHookCommand(text, "git"); binary != path || root != path {
				t.Errorf("found %q and %q in %s", binary, root, text)
			}
		}
	}
	if word := ForPowerShell(Quote("C:/Users/O'Neil")); word != "'C:/Users/O''Neil'" {
		t.Errorf("PowerShell can't read %s", word)
	}
}

func TestHandOffStartsAProcessOnlyWhereThereIsNone(t *testing.T) {
	t.Parallel()
	env, request := newEnv(t), Request{Host: "codex", Log: "/logs/s.jsonl"}
	starts := func(want bool) {
		t.Helper()
		if err := env.HandOff(request); (err != nil) != want || env.Waiting() != 1 {
			t.Errorf("got %v with %d requests; want one, and a start to be %t", err, env.Waiting(), want)
		}
	}
	starts(true)
	lock := env.drainLock()
	expect.NoError(t, lock.Lock())
	starts(false)
	expect.NoError(t, errors.Join(lock.Close(), os.Mkdir(env.pending("starting"), 0o700)))
	starts(false)
	long := time.Now().Add(-2 * startLimit)
	expect.NoError(t, os.Chtimes(env.pending("starting"), long, long))
	starts(true)
}

func TestDrainReadsWhatIsWrittenAfterTheHookAndPassesOverABadLog(t *testing.T) {
	t.Parallel()
	env, dir := newEnv(t), t.TempDir()
	log := script.Healthy("s")
	expect.NoError(t, os.MkdirAll(env.pending(""), 0o700))
	expect.NoError(t, env.leave(Request{Host: "codex", Log: script.WriteFile(t, filepath.Join(dir, "junk"), "no log")}))
	expect.NoError(t, env.leave(Request{Host: "claude-code", Log: log.Write(t, dir)}))
	taken, err := env.take()
	expect.NoError(t, err)

	// The pause between the two looks is when the last rows come.
	expect.NoError(t, env.work(t.Context(), taken, func(context.Context, time.Duration) error {
		log.Person("Thanks, and is there a test?").Agent("Yes, there is.").Write(t, dir)
		return nil
	}))
	found, err := env.Stored(t.Context(), "claude-code", "s")
	expect.NoError(t, err)
	if logged, _ := env.Activities(time.Time{}); found.Counts.HumanTurns != 2 || env.Waiting() > 0 || len(logged) != 1 {
		t.Errorf("%d turns are stored and %d requests wait; logged: %v", found.Counts.HumanTurns, env.Waiting(), logged)
	}
}

func TestHookThatHangsIsLeftBehind(t *testing.T) {
	t.Parallel()
	env := newEnv(t)
	hang := func(context.Context, Call) error { <-t.Context().Done(); return nil }
	Host{Name: "slow", Hook: hang, HookLimit: time.Millisecond}.RunHook(Call{Env: env})
	if logged, _ := env.Activities(time.Time{}); len(logged) != 1 || logged[0].Source != "slow" || !strings.Contains(logged[0].Message, "gave up") {
		t.Errorf("logged %v", logged)
	}
}

func TestActivityLogIsCappedAndRedacted(t *testing.T) {
	t.Parallel()
	env, secret := newEnv(t), testenv.Secret()
	for range 2 {
		script.WriteFile(t, env.ActivityFile(), strings.Repeat("x", maxActivitySize))
		env.Log("codex", errors.New("refused "+secret+"\n\x1b[2J"+strings.Repeat("long ", 1000)))
	}
	files, _ := filepath.Glob(env.ActivityFile() + "*")
	text, err := os.ReadFile(env.ActivityFile())
	expect.NoError(t, err)
	if got := string(text); len(files) != 2 || len(got) > 2*maxMessageSize || !strings.Contains(got, "codex: refused") ||
		strings.Contains(got, secret) || strings.ContainsAny(strings.TrimSpace(got), "\n\x1b") {
		t.Errorf("%v, of which the first holds %q", files, got)
	}
}
