// Package codexrun runs the real Codex CLI in a test, against a scripted model
// and under a home folder of its own.
//
// VITALS_TEST_CODEX names the program. A turn takes about a second.
package codexrun

import (
	"context"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/internal/testenv/expect"
	"github.com/vitals/vitals/internal/testenv/script"
)

// offlineConfig switches off what calls home, downloads or stays running.
const offlineConfig = `model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false
model_providers.scripted = { name = "scripted", base_url = %q, wire_api = "responses" }
analytics.enabled = false
feedback.enabled = false
features = { plugins = false, apps = false, daemon_auto_start = false, daemon_updates = false, shell_snapshot = false }
`

// A Codex is an installation that lasts as long as the test.
type Codex struct {
	// Home is CODEX_HOME. Its name has a space.
	Home string

	program, dir, modelURL string
	model                  *model
}

// New sets Codex up. Without it, New skips the test, or fails it in CI.
func New(t testing.TB) *Codex {
	t.Helper()
	program, err := filepath.Abs(testenv.Program(t, "VITALS_TEST_CODEX"))
	expect.NoError(t, err)
	c := &Codex{Home: filepath.Join(t.TempDir(), "codex home"), program: program, dir: t.TempDir(), model: &model{}}
	server := httptest.NewServer(c.model)
	t.Cleanup(server.Close)
	c.modelURL = server.URL
	c.configure(t, "")
	return c
}

func (c *Codex) configure(t testing.TB, more string) {
	script.WriteFile(t, filepath.Join(c.Home, "config.toml"), fmt.Sprintf(offlineConfig, c.modelURL+"/v1")+more)
}

// command is killed if it hangs or outlives the test.
func (c *Codex) command(t testing.TB, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), testenv.Patience)
	t.Cleanup(cancel)
	node, _ := exec.LookPath("node") // only npm's launcher needs it
	cmd := exec.CommandContext(ctx, c.program, args...)
	cmd.Dir, cmd.WaitDelay = c.dir, 5*time.Second
	cmd.Env = []string{
		"HOME=" + filepath.Dir(c.Home), "CODEX_HOME=" + c.Home, "LANG=C.UTF-8", "NO_COLOR=1",
		"PATH=" + strings.Join([]string{"/usr/bin", "/bin", filepath.Dir(node)}, string(os.PathListSeparator)),
		// As the proxy, the scripted model refuses whatever else Codex may ask for.
		"HTTP_PROXY=" + c.modelURL, "HTTPS_PROXY=" + c.modelURL, "NO_PROXY=127.0.0.1",
	}
	return cmd
}

var sessionIDLine = regexp.MustCompile(`(?m)^session id: (\S+)`)

// A Turn is a prompt, the shell commands that the model runs for it, and its answer.
type Turn struct {
	// Resumes is the id of the session to continue, or "".
	Resumes  string
	Prompt   string
	Commands []string
	Answer   string
}

// Run runs a turn. It returns the session's id, and the requests that the model got.
func (c *Codex) Run(t testing.TB, turn Turn) (sessionID string, requests []string) {
	t.Helper()
	args := []string{"exec", "--skip-git-repo-check"}
	if turn.Resumes != "" {
		args = append(args, "resume", turn.Resumes)
	}
	c.model.begin(turn)
	output, err := c.command(t, append(args, turn.Prompt)...).CombinedOutput()
	match := sessionIDLine.FindSubmatch(output)
	if err != nil || match == nil {
		t.Fatalf("codex exec: %v\n%s", err, output)
	}
	return string(match[1]), c.model.received()
}

// TrustHooks does what a person does in /hooks: it asks Codex for each hook's
// digest, and notes that in the test's config.toml.
func (c *Codex) TrustHooks(t testing.TB) {
	t.Helper()
	cmd := c.command(t, "app-server")
	in, err := cmd.StdinPipe()
	expect.NoError(t, err)
	out, err := cmd.StdoutPipe()
	expect.NoError(t, err)
	expect.NoError(t, cmd.Start())
	_, err = fmt.Fprintf(in, `{"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "test", "version": "1"}}}
{"method": "initialized"}
{"id": 2, "method": "hooks/list", "params": {"cwds": [%q]}}
`, c.dir)
	expect.NoError(t, err)

	var reply struct {
		ID     int
		Result struct {
			Data []struct {
				Hooks []struct{ Key, CurrentHash string }
			}
		}
	}
	for replies := jsontext.NewDecoder(out); reply.ID != 2; {
		expect.NoError(t, json.UnmarshalDecode(replies, &reply, json.MatchCaseInsensitiveNames(true)))
	}
	expect.NoError(t, in.Close())
	expect.NoError(t, cmd.Wait())

	var trust strings.Builder
	for _, folder := range reply.Result.Data {
		for _, hook := range folder.Hooks {
			fmt.Fprintf(&trust, "[hooks.state.%q]\ntrusted_hash = %q\n", hook.Key, hook.CurrentHash)
		}
	}
	c.configure(t, trust.String())
}
