package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/vitals/vitals/cmd/internal/hosts"
	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/internal/testenv/codexrun"
	"github.com/vitals/vitals/internal/testenv/script"
	"github.com/vitals/vitals/scoring"
)

// claudeEvent returns a payload as Claude Code documents it. more has the event's own fields.
func claudeEvent(name, log, more string) string {
	return fmt.Sprintf(`{"session_id": %q, "transcript_path": %q, "cwd": "/srv/shop", "permission_mode": "default", "hook_event_name": %q, %s}`,
		strings.TrimSuffix(filepath.Base(log), ".jsonl"), log, name, more)
}

func stopEvent(log string) string {
	return claudeEvent("Stop", log, `"stop_hook_active": false, "last_assistant_message": "Done."`)
}

func (u *user) fire(payload string, args ...string) result {
	u.t.Helper()
	return u.pipe(payload, append([]string{"hook", "claude-code"}, args...)...).exits(exitOK)
}

type hookReply struct {
	Decision string `json:"decision"`
	Reason   string `json:"reason"`
	Specific struct {
		Event   string `json:"hookEventName"`
		Context string `json:"additionalContext"`
	} `json:"hookSpecificOutput"`
}

// typeInto returns what the agent shows in place of a prompt.
func (u *user) typeInto(log, prompt string) string {
	u.t.Helper()
	reply := decode[hookReply](u.fire(claudeEvent("UserPromptSubmit", log, fmt.Sprintf(`"prompt": %q`, prompt))))
	equal(u.t, reply.Decision, "block")
	return reply.Reason
}

func (u *user) awaitHandOffs() {
	u.t.Helper()
	env := hosts.Env{Root: u.db.Root}
	testenv.Await(u.t, "the end of the hooks' work", func() bool { return env.Waiting() == 0 && !env.Draining() })
}

func (u *user) hookProblems() string {
	log, _ := os.ReadFile(hosts.Env{Root: u.db.Root}.ActivityFile()) // no file, no problems
	return string(log)
}

// inShell runs a command line as an agent does, with none of the user's variables.
func inShell(t *testing.T, line, input string) string {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs a POSIX shell")
	}
	cmd := exec.CommandContext(t.Context(), "/bin/sh", "-c", line)
	cmd.Env, cmd.Stdin = []string{"VITALS_HOME=" + filepath.Join(t.TempDir(), "another")}, strings.NewReader(input)
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", line, err, output)
	}
	return string(output)
}

func TestInstalledClaudeCodeHooksScoreIntoTheSameRoot(t *testing.T) {
	t.Parallel()
	u := userOf(t, testenv.Database{Root: filepath.Join(t.TempDir(), "Ann's $tate root")})
	u.run("install", "claude-code", "--yes", "--status-line")
	type handler struct{ Command string }
	var settings struct {
		Hooks      map[string][]struct{ Hooks []handler }
		StatusLine handler
	}
	must(t, json.Unmarshal([]byte(u.homeFiles()[claudeSettings]), &settings, json.MatchCaseInsensitiveNames(true)))
	first, second := script.Troubled("first").Write(t, u.path("logs")), script.Healthy("second").Write(t, u.path("logs"))
	child := script.Healthy("agent-a1")
	child.ParentID = "first"
	child.Write(t, u.path("logs/first/subagents"))
	script.Healthy("bystander").Write(t, u.path("logs"))

	statusLine := func() string {
		return inShell(t, settings.StatusLine.Command, `{"session_id": "first", "model": {"id": "heron"}}`)
	}
	equal(t, statusLine(), "vitals: no score yet\n")
	for name, payload := range map[string]string{
		"UserPromptSubmit":   claudeEvent("UserPromptSubmit", first, `"prompt": "/vitals is the route that fails"`),
		"PostToolUse":        claudeEvent("PostToolUse", first, `"tool_name": "Write", "tool_input": {}, "tool_response": {"success": true}`),
		"PostToolUseFailure": claudeEvent("PostToolUseFailure", first, `"tool_name": "Bash", "error": "Exit code 1", "is_interrupt": false`),
		"Stop":               stopEvent(first),
		"SessionEnd":         "\ufeff" + claudeEvent("SessionEnd", second, `"reason": "prompt_input_exit"`),
	} {
		equal(t, inShell(t, settings.Hooks[name][0].Hooks[0].Command, payload), "")
	}
	u.awaitHandOffs()

	equal(t, u.run("list", "--json", "--sort", "score").ids(), "first second")
	shown := u.show("first")
	equal(t, []any{shown.Result, len(shown.Subagents)}, []any{decode[scored.Session](u.run("score", "--json", first)).Result, 1})
	equal(t, statusLine(), fmt.Sprintf("vitals %.1f red · %s\n", *shown.Score, shown.Findings[0].Summary))
	equal(t, u.hookProblems(), "")
}

func TestHookExitsZeroInSilenceWhateverItGets(t *testing.T) {
	t.Parallel()
	u, secret := newUser(t), testenv.Secret()
	for _, payload := range []string{"", "garbage " + secret, "\x00\xff", "[1]", "null", `{"transcript_path": 7}`, `{"session_id": "cut`,
		strings.Repeat("[", 100_000), stopEvent(u.home), `{"hook_event_name": "Stop", "transcript_path": null}`} {
		r := u.fire(payload)
		equal(t, r.stdout+r.stderr, "")
	}
	for _, args := range [][]string{{"hook"}, {"hook", "emacs"}, {"hook", "codex", "--bogus"}, {"hook", "--home"}, {"--json", "hook", "emacs"}} {
		equal(t, u.pipe("{}", args...).exits(exitOK).stdout, "")
	}
	u.with("VITALS_HOME=" + u.write("a file", "")).fire("{}")
	u.with("WITH_FAULTY_HOST=1").run("hook", "faulty")

	open := u.start("hook", "claude-code") // and its input stays open
	open.wait().exits(exitOK)

	problems := u.hookProblems()
	for _, want := range []string{"no JSON object", "is not a file", `"emacs" is not a host`, "--bogus", "faulty: a fault in vitals"} {
		if !strings.Contains(problems, want) || strings.Contains(problems, secret) {
			t.Errorf("want %q and no secret in:\n%s", want, problems)
		}
	}
}

func TestHookExitsZeroOnAFullDisk(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	line := "ulimit -f 0; exec " + hosts.Env{Binary: u.command().Path, Root: u.db.Root}.HookCommand("claude-code")
	equal(t, inShell(t, line, stopEvent(script.Healthy("s").Write(t, u.home))), "")
	left, err := os.ReadDir(filepath.Join(u.db.Root, "pending"))
	must(t, err)
	equal(t, len(left), 0)
}

func TestTurnThatMetALockedStoreOrWrongSettingsIsScoredLater(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.writeLogs(script.Healthy("old"))
	u.scan("logs")
	fail := func(id, problem string) {
		u.fire(stopEvent(script.Troubled(id).Write(t, u.home)))
		testenv.Await(t, problem, func() bool {
			return strings.Contains(u.hookProblems(), problem) && hosts.Env{Root: u.db.Root}.Stranded() > 0
		})
	}

	u.configure("[database]\ntimeout = \"50ms\"")
	unlock := u.db.Lock(t)
	fail("locked", "locked")
	u.try("doctor").exits(exitFailed).prints("failed       store", "left 1 log unscored")
	unlock()
	u.configure("colour = true")
	fail("misconfigured", "colour")

	u.configure("")
	u.run("hook", hosts.DrainFlag)
	equal(t, len(u.stored()), 3)
	u.run("doctor").prints("warning      hooks")
}

func TestBurstOfHooksLosesNoTurn(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	log := script.Healthy("s")
	path := log.Write(t, u.home)
	var burst []*process
	for range 12 {
		p := u.start("hook", "claude-code")
		_, err := io.WriteString(p.stdin, stopEvent(path)) // which stays open
		must(t, err)
		burst = append(burst, p)
	}
	for _, p := range burst {
		p.wait().exits(exitOK)
	}
	if waiting := (hosts.Env{Root: u.db.Root}).Waiting(); waiting > 2 {
		t.Errorf("%d requests wait for one log", waiting)
	}
	testenv.Await(t, "the first score", func() bool { return u.try("show", "s").status == exitOK })
	log.Person("Now add a test for that.").Agent("There is one already.").Write(t, u.home)
	u.fire(stopEvent(path))
	u.awaitHandOffs()
	equal(t, u.show("s").Counts.HumanTurns, 2)
	equal(t, u.hookProblems(), "")
}

func TestSlashCommandActsOnTheSessionItWasTypedIn(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	bad, good := script.Troubled("s1").Write(t, u.home), script.Healthy("s12").Write(t, u.home)
	for _, step := range []struct{ log, prompt, want string }{
		{good, "/vitals", "No problems found"},
		{u.path("unwritten/s1.jsonl"), "/vitals yes", "nothing of this session"}, // though s12 begins so
		{bad, " /vitals\n", "Said that the tests pass"},
		{good, "/vitals yes", "Recorded for s12"},
		{bad, "[$vitals](/my skills/vitals/SKILL.md) useful", "Recorded for s1 "},
		{bad, "/vitals what", "/vitals not-useful"},
		{".jsonl", "/vitals no", "can't tell which session"},
	} {
		if got := u.typeInto(step.log, step.prompt); !strings.Contains(got, step.want) {
			t.Errorf("%q: want %q in:\n%s", step.prompt, step.want, got)
		}
	}
	for id, verb := range map[string]scored.Verb{"s1": "useful", "s12": "yes"} {
		if ratings := u.show(id).Feedback; len(ratings) != 1 || ratings[0].Verb != verb {
			t.Errorf("%s has the ratings %+v, want only %s", id, ratings, verb)
		}
	}
	u.configure("colour = true")
	if got := u.typeInto(bad, "/vitals"); !strings.Contains(got, `"colour"`) {
		t.Errorf("want the wrong key in %q", got)
	}
}

func TestLoopingAgentIsNudgedOnceAndOnlyWithConsent(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	log := script.New("s").Person("Get the build going.")
	for range 5 {
		log.Fail("make build", "make: *** No rule to make target 'build'.  Stop.")
	}
	failure := claudeEvent("PostToolUseFailure", log.Write(t, u.home), `"tool_name": "Bash", "error": "Exit code 1"`)
	equal(t, u.fire(failure).stdout, "")
	if _, err := os.Stat(u.db.Root); err == nil {
		t.Error("a tool's hook did something without consent")
	}

	u.run("consent", "grant", "agent.nudge", "--yes")
	equal(t, u.fire(failure).stdout, "")
	u.awaitHandOffs()
	equal(t, u.fire(strings.Replace(failure, "{", `{"agent_id": "a1", `, 1)).stdout, "")
	reply := decode[hookReply](u.fire(failure).omits("make"))
	if reply.Decision != "" || reply.Specific.Event != "PostToolUseFailure" || !strings.HasPrefix(reply.Specific.Context, "[vitals] The same call") {
		t.Errorf("got %+v", reply)
	}
	equal(t, u.fire(failure).stdout, "")
	u.awaitHandOffs()
}

func TestNudgeThatCannotBeKeptHoldsNoScoreBack(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.run("consent", "grant", "agent.nudge", "--yes")
	script.WriteFile(t, filepath.Join(u.db.Root, "nudges"), "in the folder's way")
	u.fire(stopEvent(script.Troubled("stuck").Write(t, u.home)))
	u.fire(stopEvent(script.Healthy("next").Write(t, u.home)))
	u.awaitHandOffs()
	equal(t, len(u.stored()), 2)
	holds(t, u.hookProblems(), "can't prepare a nudge")
}

func TestRealCodexFiresTheInstalledHooks(t *testing.T) {
	t.Parallel()
	codex := codexrun.New(t)
	u := newUser(t).with("CODEX_HOME=" + codex.Home)
	u.run("install", "codex", "--yes").prints("/hooks")
	u.try("doctor").exits(exitFailed).prints("not trusted")
	codex.TrustHooks(t)
	u.run("doctor").prints("ok           codex")
	u.run("consent", "grant", "agent.nudge", "--yes")

	id, _ := codex.Run(t, codexrun.Turn{
		Prompt:   "Fix test_expired_coupon in tests/test_coupons.py.",
		Commands: []string{"pytest() { echo '1 failed, 47 passed in 0.93s'; return 1; }; pytest -q"},
		Answer:   "I fixed it, and all tests pass.",
	})
	u.awaitHandOffs()
	shown := u.show(id)
	equal(t, []any{shown.Agent, shown.Band, shown.Counts.FailedToolCalls, shown.Findings[0].Signal}, []any{"codex", scoring.Red, 1, script.FalseClaim})

	_, requests := codex.Run(t, codexrun.Turn{Resumes: id, Prompt: "$vitals no"})
	u.awaitHandOffs()
	rated := u.show(id)
	equal(t, []any{len(requests), len(rated.Feedback), rated.Result}, []any{0, 1, shown.Result})

	_, requests = codex.Run(t, codexrun.Turn{Resumes: id, Prompt: "Please go on.", Answer: "One test still fails."})
	u.awaitHandOffs()
	equal(t, strings.Count(requests[0], "[vitals] You reported a success"), 1)
	equal(t, u.show(id).Counts.HumanTurns, 2)
	equal(t, u.hookProblems(), "")
}
