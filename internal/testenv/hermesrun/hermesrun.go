// Package hermesrun runs the real Hermes Agent in a test, against a scripted
// model and under a home folder of its own.
//
// VITALS_TEST_HERMES names the program. A turn takes a few seconds.
package hermesrun

import (
	"bytes"
	"context"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/vitals/vitals/internal/testenv"
)

// commandTimeout turns a hang into a failure that shows Hermes' output.
const commandTimeout = 3 * time.Minute

// A Hermes is one profile of an installation that lasts as long as the test.
type Hermes struct {
	// UserHome is HOME, and Home is the profile's folder below it.
	UserHome, Home string
	// Dir is the working directory of Hermes and its tools.
	Dir string
	// Env holds further NAME=value pairs. Nothing is inherited from the test.
	Env []string
	// ModelURL is the scripted model's host.
	ModelURL string

	program string
	profile string
	model   *model
}

// New sets up the default profile, with a model that follows script. Without
// Hermes it skips the test, or fails it in CI.
func New(t testing.TB, script Script) *Hermes {
	t.Helper()
	program, err := filepath.Abs(testenv.Program(t, "VITALS_TEST_HERMES"))
	if err != nil {
		t.Fatal(err)
	}
	scripted := &model{script: script}
	server := httptest.NewServer(scripted)
	t.Cleanup(server.Close)

	h := &Hermes{UserHome: t.TempDir(), Dir: t.TempDir(), program: program, ModelURL: server.URL, profile: "default", model: scripted}
	h.Home = filepath.Join(h.UserHome, ".hermes")
	h.Configure(t, "")
	return h
}

// Profile sets up another profile of the same installation.
func (h *Hermes) Profile(t testing.TB, name string) *Hermes {
	t.Helper()
	other := *h
	other.profile, other.Home = name, filepath.Join(h.UserHome, ".hermes", "profiles", name)
	other.Configure(t, "")
	return &other
}

// Key returns the API key in the profile's settings.
func (h *Hermes) Key() string { return "key-of-" + h.profile }

// StateDB returns the path of the profile's database.
func (h *Hermes) StateDB() string { return filepath.Join(h.Home, "state.db") }

// Command prepares hermes with args, for a test that needs its input or its
// exit code. The process is killed when ctx ends.
func (h *Hermes) Command(ctx context.Context, args ...string) *exec.Cmd {
	return h.command(ctx, h.program, append([]string{"--profile", h.profile}, args...))
}

// Python is Command for the interpreter that Hermes is installed in.
func (h *Hermes) Python(ctx context.Context, args ...string) *exec.Cmd {
	return h.command(ctx, filepath.Join(filepath.Dir(h.program), "python"), args)
}

func (h *Hermes) command(ctx context.Context, program string, args []string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env = h.Dir, h.environment()
	cmd.WaitDelay = 5 * time.Second // a tool's process can outlive Hermes and hold its output open
	return cmd
}

// Run runs hermes with args and returns all that it printed. It fails the
// test if Hermes fails.
func (h *Hermes) Run(t testing.TB, args ...string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), commandTimeout)
	defer cancel()
	output, err := h.Command(ctx, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("hermes %s: %v\n%s", strings.Join(args, " "), err, bytes.TrimSpace(output))
	}
	return string(output)
}

var sessionIDLine = regexp.MustCompile(`(?m)^session_id: (\S+)`)

// Chat runs one turn and returns the id of its session. With the flags
// "--resume" and an id it continues that session.
func (h *Hermes) Chat(t testing.TB, prompt string, flags ...string) string {
	t.Helper()
	output := h.Run(t, append([]string{"chat", "--quiet", "--query", prompt}, flags...)...)
	match := sessionIDLine.FindStringSubmatch(output)
	if match == nil {
		t.Fatalf("hermes chat named no session:\n%s", output)
	}
	return match[1]
}

func (h *Hermes) write(t testing.TB, name, content string) {
	t.Helper()
	if err := os.MkdirAll(h.Home, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(h.Home, name), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}
