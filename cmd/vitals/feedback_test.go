package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/vitals/vitals/feedback"
	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/internal/testenv/script"
)

// ratings returns who said what of a session.
func (u *user) ratings(id string) string {
	u.t.Helper()
	var ratings []string
	for _, r := range u.show(id).Feedback {
		ratings = append(ratings, strings.Join(strings.Fields(fmt.Sprint(r.By, " ", r.Verb, " ", r.Signal, " ", r.Note)), " "))
	}
	slices.Sort(ratings)
	return strings.Join(ratings, "; ")
}

func TestFiftyRatingsAtOnceEachLandOnTheirOwnSession(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		logs := healthyLogs(50)
		u.writeLogs(logs...)
		u.scan("logs")
		var running []*process
		for _, log := range logs {
			running = append(running, u.start("feedback", log.ID, "yes", "--by", "a", "--note", "of "+log.ID))
		}
		for _, p := range running {
			p.wait().exits(exitOK)
		}
		for _, log := range logs {
			equal(t, u.ratings(log.ID), "a yes of "+log.ID)
		}
	})
}

func TestRatingAgainReplacesOnlyThatPersonsAnswerToThatQuestion(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		u.writeLogs(script.Troubled("bad"))
		u.scan("logs")
		for _, args := range []string{"useful", "not-useful", "yes", "no", "useful --signal " + script.FalseClaim, "yes --by b"} {
			u.with("VITALS_FEEDBACK_NAME=a").run(append([]string{"feedback", "bad"}, strings.Fields(args)...)...)
		}
		equal(t, u.ratings("bad"), "a no; a not-useful; a useful "+script.FalseClaim+"; b yes")
		u.run("show", "bad").prints("b, just now: the problem was solved.").fits(80)
	})
}

func TestARatingStaysWithTheRevisionThatWasShown(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.writeLogs(script.Healthy("s"))
	u.scan("logs")
	shown := u.show("s").Revision
	u.run("feedback", "s", "yes", "--revision", shown)

	u.writeLogs(script.Healthy("s").Person("Now the same for returns."))
	u.scan("logs")
	equal(t, u.show("s").Feedback[0].Revision, shown)
	u.run("show", "s").prints("earlier revision")
	u.try("feedback", "s", "no", "--revision", shown).exits(exitFailed).warns("has changed")
	equal(t, decode[feedback.Agreement](u.run("agreement", "--json")).ScoreAndPeople.Sessions, 0)
}

func TestARatingThatFitsNoSessionIsRefused(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.writeLogs(script.Healthy("abc-1"), script.Troubled("abc-2"))
	u.scan("logs")
	u.try("feedback", "abc", "yes").exits(exitFailed).warns("abc-1", "abc-2")
	u.try("feedback", "zzz", "yes").exits(exitFailed).warns("no session")
	u.try("feedback", "abc-1", "great").exits(exitUsage).warns("not-useful")
	u.try("feedback", "abc-1", "useful", "--signal", script.FalseClaim).exits(exitUsage).warns("no finding")
	u.try("feedback", "abc-2", "yes", "--signal", script.FalseClaim).exits(exitUsage)
	equal(t, u.ratings("abc-1")+u.ratings("abc-2"), "")
}

func TestANoteIsRedacted(t *testing.T) {
	t.Parallel()
	u, secret := newUser(t), testenv.Secret()
	u.writeLogs(script.Healthy("s"))
	u.scan("logs")
	u.run("feedback", "s", "no", "--json", "--note", "it printed "+secret).prints("it printed").omits(secret)
	equal(t, strings.Contains(u.everyByte(), secret), false)
}

func TestReviewTakesOneKeyForEachUnratedSession(t *testing.T) {
	t.Parallel()
	u := newUser(t).with("VITALS_FEEDBACK_NAME=a")
	u.writeLogs(script.Healthy("good"), script.Troubled("bad"))
	u.scan("logs")
	equal(t, u.run("review", "--json").ids(), "bad good")
	u.pipe("?tN\ns\n", "review").exits(exitOK).prints("Rated 1 session.").fits(80)
	equal(t, u.ratings("bad")+"|"+u.ratings("good"), "a no|")

	cmd := u.command("review")
	screen := startOnTerminal(t, cmd)
	_, err := io.WriteString(screen, "y") // and no Enter
	must(t, err)
	_, _ = io.ReadAll(screen) // Linux reports the end as an error
	must(t, cmd.Wait())
	equal(t, u.ratings("good"), "a yes")
	u.run("review").warns("no scored session is waiting")
}

func TestImportedLabelsAreOutcomeRatings(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		u.writeLogs(script.Healthy("task-10"), script.Troubled("task-2"))
		u.scan("logs")
		u.write("labels.csv", "\ufeffID;Outcome\r\ntask-10;pass\r\ntask-2;FAIL\r\ntask-1;fail\r\n")
		for range 2 {
			u.run("import", "labels.csv", "--by", "a").prints("2 ratings").warns("matched no session: task-1")
		}
		equal(t, u.ratings("task-10")+"|"+u.ratings("task-2"), "a yes|a no")
		u.pipe("id,outcome\nother,1\n", "import", "-").exits(exitFailed).warns("scan their logs first")

		u.run("feedback", "task-2", "not-useful", "--signal", script.FalseClaim)
		agreement := decode[feedback.Agreement](u.run("agreement", "--json"))
		equal(t, agreement.ScoreAndPeople.Sessions, 2)
		equal(t, *agreement.ScoreAndPeople.Agreed, 1.0)
		equal(t, agreement.Signals, []feedback.SignalRatings{{Signal: script.FalseClaim, NotUseful: 1}})
		u.run("agreement").prints(script.FalseClaim).fits(80)
	})
}

func TestARatingKeepsNoQuoteFromStricterRedaction(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.writeLogs(script.Troubled("s"))
	u.scan("logs")
	u.run("feedback", "s", "useful")
	u.run("show", "s", "--json").prints("test_expired_coupon")
	u.configure("[redact]\npatterns = ['test_expired_coupon']\n")
	u.scan("logs")
	u.run("show", "s", "--json").prints(`"verb":"useful"`).omits("test_expired_coupon")
}
