package main

import (
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vitals/vitals/internal/consent"
	"github.com/vitals/vitals/internal/testenv/judgemock"
	"github.com/vitals/vitals/internal/testenv/script"
)

func (u *user) decisions() string {
	u.t.Helper()
	var actions []string
	for _, d := range decodeAll[consent.Decision](u.run("consent", "log", "--json")) {
		actions = append(actions, string(d.Action))
	}
	return strings.Join(actions, " ")
}

func TestWithoutATerminalOnlyYesGrants(t *testing.T) {
	t.Parallel()
	mock := judgemock.New(t, judgemock.Pass())
	newUser(t).try("consent", "grant", "judge.send", "--yes").exits(exitUsage).warns("VITALS_JUDGE_BASE_URL")
	u := newUser(t).pointedAt(mock.URL)
	u.writeLogs(script.Healthy("s"))
	u.scan("logs")

	u.try("consent", "grant", "judge.everything", "--yes").exits(exitUsage).warns("judge.send")
	u.pipe("y\n", "consent", "grant", "judge.send").exits(exitFailed).warns("--yes")
	u.pipe("y\n", "judge", "s").exits(exitFailed).warns("vitals consent grant judge.send")
	u.run("consent", "grant", "judge.send", "--yes")
	u.run("consent", "revoke", "judge.send")
	u.try("judge", "s").exits(exitFailed)
	equal(t, len(mock.Requests()), 0)
	equal(t, u.decisions(), "denied denied granted revoked denied")
	u.run("consent", "log").fits(80)
}

func TestRevokingSaysWhetherThereWasAGrant(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.run("consent", "grant", "agent.nudge", "--yes")
	u.run("consent", "revoke", "judge.send").prints("judge.send wasn't granted")
	u.run("consent", "revoke", "agent.nudge").prints("Revoked agent.nudge")
	u.run("consent", "revoke", "agent.nudge").prints("agent.nudge wasn't granted")
}

func TestAPersonIsAskedAndANewHostAsksAgain(t *testing.T) {
	t.Parallel()
	first, second := judgemock.New(t, judgemock.Pass()), judgemock.New(t, judgemock.Pass())
	u := newUser(t).judgedAt(first.URL, script.Healthy("s")).pointedAt(second.URL)
	u.run("consent", "list").prints("not granted", "it was granted for").fits(80)

	for calls, answer := range []string{"\n", "y\n"} {
		cmd := u.command("judge", "s")
		screen := startOnTerminal(t, cmd)
		_, err := io.WriteString(screen, answer)
		must(t, err)
		shown, _ := io.ReadAll(screen) // Linux reports the end as an error
		_ = cmd.Wait()
		if !strings.Contains(string(shown), "This is new: it was granted for") {
			t.Errorf("the difference isn't shown:\n%s", shown)
		}
		equal(t, len(second.Requests()), calls)
	}
	equal(t, u.decisions(), "granted declined granted")
}

func TestAnUnreadableRecordMeansNo(t *testing.T) {
	t.Parallel()
	mock := judgemock.New(t, judgemock.Pass())
	u := newUser(t).judgedAt(mock.URL, script.Healthy("s"))
	script.WriteFile(t, filepath.Join(u.db.Root, "consent.json"), "{")
	u.try("judge", "s").exits(exitFailed).warns("damaged")
	equal(t, len(mock.Requests()), 0)
}
