package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/internal/testenv/script"
)

var binaryDir string

func TestMain(m *testing.M) {
	var err error
	if binaryDir, err = os.MkdirTemp("", "vitals-test-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(binaryDir)
	m.Run()
}

// buildBinary builds vitals, with the race detector if the tests have it.
var buildBinary = sync.OnceValues(func() (string, error) {
	path := filepath.Join(binaryDir, "vitals.exe") // Windows needs the suffix, and the others don't mind
	overlay := filepath.Join(binaryDir, "overlay.json")
	if err := os.WriteFile(overlay, []byte(`{"Replace": {"fault.go": "testdata/fault.go"}}`), 0o600); err != nil {
		return "", err
	}
	args := []string{"build", "-buildvcs=false", "-overlay", overlay, "-o", path}
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		args = append(args, "-race")
	}
	if output, err := exec.Command("go", args...).CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, output)
	}
	return path, nil
})

// A user runs the real binary in a home folder of their own, which is also
// the working directory. Nothing is inherited from the test's environment.
type user struct {
	t    testing.TB
	home string
	db   testenv.Database
	env  []string
}

// newUser returns a user of the default store.
func newUser(t testing.TB) *user { return userOf(t, testenv.SQLite(t)) }

func userOf(t testing.TB, db testenv.Database) *user {
	home := t.TempDir()
	return &user{t: t, home: home, db: db, env: []string{
		"HOME=" + home, "USERPROFILE=" + home, "SYSTEMROOT=" + os.Getenv("SYSTEMROOT"), "TZ=UTC",
		"VITALS_HOME=" + db.Root, "VITALS_DATABASE_URL=" + db.URL,
		"GORACE=atexit_sleep_ms=0 halt_on_error=1",
	}}
}

func onBothEngines(t *testing.T, test func(*testing.T, *user)) {
	t.Helper()
	testenv.OnBothEngines(t, func(t *testing.T, db testenv.Database) { test(t, userOf(t, db)) })
}

// with returns the same user with further NAME=value pairs.
func (u *user) with(env ...string) *user {
	other := *u
	other.env = slices.Concat(u.env, env)
	return &other
}

// withAnotherStore returns the same user with an empty store on the same engine.
func (u *user) withAnotherStore() *user {
	db := u.db.Another(u.t)
	other := u.with("VITALS_HOME="+db.Root, "VITALS_DATABASE_URL="+db.URL)
	other.db = db
	return other
}

func (u *user) path(name string) string { return filepath.Join(u.home, name) }

// write creates a file below the home folder, and returns its whole path.
func (u *user) write(name, content string) string {
	u.t.Helper()
	return script.WriteFile(u.t, u.path(name), content)
}

// writeLogs puts logs into the folder "logs".
func (u *user) writeLogs(logs ...*script.Log) {
	u.t.Helper()
	for _, log := range logs {
		log.Write(u.t, u.path("logs"))
	}
}

func (u *user) configure(toml string) {
	u.t.Helper()
	script.WriteFile(u.t, filepath.Join(u.db.Root, "config.toml"), toml)
}

// command prepares vitals with args. It is killed if it hangs or outlives the test.
func (u *user) command(args ...string) *exec.Cmd {
	u.t.Helper()
	binary, err := buildBinary()
	must(u.t, err)
	ctx, cancel := context.WithTimeout(u.t.Context(), testenv.Patience)
	u.t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, binary, args...)
	cmd.Dir, cmd.Env = u.home, u.env
	return cmd
}

// A process is vitals while it runs.
type process struct {
	*exec.Cmd
	stdin io.WriteCloser

	t              testing.TB
	stdout, stderr bytes.Buffer
}

func (u *user) start(args ...string) *process {
	u.t.Helper()
	p := &process{Cmd: u.command(args...), t: u.t}
	p.Stdout, p.Stderr = &p.stdout, &p.stderr
	var err error
	p.stdin, err = p.StdinPipe()
	must(u.t, err)
	must(u.t, p.Start())
	return p
}

// wait leaves standard input as it is.
func (p *process) wait() result {
	p.t.Helper()
	_ = p.Wait() // the status tells
	r := result{t: p.t, args: p.Args[1:], stdout: p.stdout.String(), stderr: p.stderr.String(), status: p.ProcessState.ExitCode()}
	if strings.Contains(r.stderr, "DATA RACE") || strings.Contains(r.stderr, "panic") {
		p.t.Fatal(r)
	}
	return r
}

// pipe runs vitals with input on its standard input, whatever its exit status.
func (u *user) pipe(input string, args ...string) result {
	u.t.Helper()
	p := u.start(args...)
	_, _ = io.WriteString(p.stdin, input) // it needn't read all of it
	_ = p.stdin.Close()
	return p.wait()
}

// try runs vitals, whatever its exit status.
func (u *user) try(args ...string) result {
	u.t.Helper()
	return u.pipe("", args...)
}

// run runs vitals, which must succeed.
func (u *user) run(args ...string) result {
	u.t.Helper()
	return u.try(args...).exits(exitOK)
}

// A result is what a run of vitals left. Its checks can be chained.
type result struct {
	t              testing.TB
	args           []string
	stdout, stderr string
	status         int
}

func (r result) String() string {
	return fmt.Sprintf("vitals %s: exit status %d\nstdout:\n%.4000s\nstderr:\n%.4000s", strings.Join(r.args, " "), r.status, r.stdout, r.stderr)
}

func (r result) exits(status int) result {
	r.t.Helper()
	if r.status != status {
		r.t.Fatalf("want exit status %d of %v", status, r)
	}
	return r
}

// prints wants each text on standard output.
func (r result) prints(texts ...string) result {
	r.t.Helper()
	for _, text := range texts {
		if !strings.Contains(r.stdout, text) {
			r.t.Errorf("want %q on stdout of %v", text, r)
		}
	}
	return r
}

// warns wants each text on standard error, once.
func (r result) warns(texts ...string) result {
	r.t.Helper()
	for _, text := range texts {
		if strings.Count(r.stderr, text) != 1 {
			r.t.Errorf("want %q once on stderr of %v", text, r)
		}
	}
	return r
}

// omits wants no text in either output.
func (r result) omits(texts ...string) result {
	r.t.Helper()
	for _, text := range texts {
		if strings.Contains(r.stdout+r.stderr, text) {
			r.t.Errorf("want no %q from %v", text, r)
		}
	}
	return r
}

// decodeAll reads standard output as one JSON object a line, and nothing else.
func decodeAll[T any](r result) []T {
	r.t.Helper()
	var values []T
	for line := range strings.Lines(r.stdout) {
		values = append(values, *new(T))
		if err := json.Unmarshal([]byte(line), &values[len(values)-1]); err != nil {
			r.t.Fatalf("%v in %v", err, r)
		}
	}
	return values
}

func decode[T any](r result) T {
	r.t.Helper()
	values := decodeAll[T](r)
	if len(values) != 1 {
		r.t.Fatalf("want one object from %v", r)
	}
	return values[0]
}

// sessions returns the sessions that were printed, in the order of their ids
// and without the keys that only a store gives.
func (r result) sessions() []scored.Session {
	r.t.Helper()
	sessions := decodeAll[scored.Session](r)
	for i := range sessions {
		sessions[i].Key = ""
	}
	slices.SortFunc(sessions, func(a, b scored.Session) int { return strings.Compare(a.ID+" "+a.Revision, b.ID+" "+b.Revision) })
	return sessions
}

// ids returns the ids of the sessions that were printed, in their order.
func (r result) ids() string {
	r.t.Helper()
	var ids []string
	for _, session := range decodeAll[scored.Session](r) {
		ids = append(ids, session.ID)
	}
	return strings.Join(ids, " ")
}
