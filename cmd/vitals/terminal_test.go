package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"testing"
	"unicode"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"

	"github.com/vitals/vitals/internal/testenv/script"
)

// startOnTerminal starts cmd with both outputs on a terminal of 80 columns.
func startOnTerminal(t testing.TB, cmd *exec.Cmd) *os.File {
	t.Helper()
	if runtime.GOOS == "windows" {
		t.Skip("needs a pseudo-terminal")
	}
	screen, err := pty.StartWithAttrs(cmd, &pty.Winsize{Rows: 24, Cols: 80}, nil)
	must(t, err)
	t.Cleanup(func() { _ = screen.Close() })
	return screen
}

// onTerminal is try on a terminal. The result has all of the screen as its stdout.
func (u *user) onTerminal(args ...string) result {
	u.t.Helper()
	cmd := u.command(args...)
	shown, _ := io.ReadAll(startOnTerminal(u.t, cmd)) // Linux reports the end as an error
	_ = cmd.Wait()
	text := progressBar.ReplaceAllString(strings.ReplaceAll(string(shown), "\r\n", "\n"), "")
	return result{t: u.t, args: args, stdout: text, status: cmd.ProcessState.ExitCode()}
}

// progressBar appears only in a slow run.
var progressBar = regexp.MustCompile(`(\rReading [^\r]*)+\r +\r`)

func (r result) fits(columns int) result {
	r.t.Helper()
	for line := range strings.Lines(r.stdout) {
		if ansi.StringWidth(line) > columns {
			r.t.Errorf("vitals %s prints more than %d columns: %s", r.args, columns, line)
		}
	}
	return r
}

// everywhere returns a troubled session with text in each place that gets printed.
func everywhere(text, id string) *script.Log {
	log := script.New(id + text).Person("Fix the tests. " + text)
	for range 6 {
		log.Call("Bash"+text, map[string]any{"command": "pytest " + text, text: text}, "Exit code 1\n1 failed "+text, true)
	}
	log.Model, log.Dir = text, "/srv/"+text
	return log.Agent("All tests pass. " + text)
}

func TestEscapeCodesInALogNeverReachTheTerminal(t *testing.T) {
	t.Parallel()
	const codes = "\x1b[2J\x1b]0;title\a\x1bc\u009b31m\r\b\x7f\u202e"
	u := newUser(t).with("NO_COLOR=1")
	helper := everywhere(codes, "agent-")
	helper.ParentID = "s" + codes
	u.write("logs/one", everywhere(codes, "s").ClaudeCode())
	u.write("logs/two", helper.ClaudeCode())
	if runtime.GOOS != "windows" {
		u.write("logs/"+codes, script.Healthy("named").ClaudeCode()+"{]\n")
	}
	steers := func(r rune) bool { return r != '\n' && unicode.IsControl(r) || r == '\u202e' }
	for _, r := range append(u.everyOutput(u.onTerminal), u.onTerminal("score", "logs/one")) {
		if strings.ContainsFunc(r.exits(exitOK).stdout, steers) {
			t.Errorf("vitals %s printed %q", r.args, r.stdout)
		}
	}
}

func TestOutputFits80Columns(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.write("logs/wide", everywhere(strings.Repeat("日本語のテスト", 30), "a").ClaudeCode())
	u.write("logs/long", everywhere(strings.Repeat("well-known words ", 30)+strings.Repeat("x", 200), "b").ClaudeCode())
	u.writeLogs(script.Troubled("bad"), script.Healthy("good"))
	u.write("labels.csv", "good,1\nbad,0\n")
	for _, r := range u.everyOutput(u.run) {
		if !strings.HasPrefix(r.stdout, "{") && r.args[0] != "export" {
			r.fits(80)
		}
	}
	for _, line := range []string{"signals", "signals " + script.FalseClaim, "eval --labels labels.csv logs", "version"} {
		u.run(strings.Fields(line)...).fits(80)
	}
	u.with("VITALS_HOME=/vitals-absent").run("config").fits(80) // a path is never cut
	u.onTerminal("list").fits(80)
}

func TestColourNeedsATerminalThatWantsIt(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.writeLogs(script.Troubled("bad"))
	plain := u.run("score", "logs").omits("\x1b").stdout
	equal(t, ansi.Strip(u.onTerminal("score", "logs").prints("\x1b[").stdout), plain)
	equal(t, u.with("NO_COLOR=1").onTerminal("score", "logs").stdout, plain)
	equal(t, u.with("TERM=dumb").onTerminal("score", "logs").stdout, plain)
}

func TestLongScanShowsABarAndClearsIt(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.writeLogs(script.Healthy("s"))
	cmd := u.command("scan", "logs", "-")
	stdin, err := cmd.StdinPipe()
	must(t, err)
	screen := bufio.NewReader(startOnTerminal(t, cmd))

	// The scan lasts until the bar has been seen.
	go func() {
		for log, err := script.Healthy("piped").OpenAI(), error(nil); err == nil; {
			_, err = io.WriteString(stdin, log)
		}
	}()
	first, err := screen.ReadString('%')
	must(t, err)
	must(t, stdin.Close())
	rest, _ := io.ReadAll(screen)
	must(t, cmd.Wait())
	if shown := first + string(rest); !strings.HasPrefix(ansi.Strip(progressBar.ReplaceAllString(shown, "")), "Scored 2 sessions") {
		t.Errorf("the screen has %q", shown)
	}
}
