package replay

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/session"
)

var pytest, commit, done = bash("", "pytest"), bash("", "git commit -am fix"), agent("Done.")

func TestLiveRunGivesEachCallItsRecordedResult(t *testing.T) {
	t.Parallel()
	described := bash("", "pytest")
	described.Args = append([]session.Arg{{Name: "description", Value: "Run the tests"}}, described.Args...)
	for name, c := range map[string]struct {
		Options
		replies [][]event
		ending  Ending
		steps   string
		reason  string
	}{
		"as recorded":       {Options{}, singly(pytest, edit(""), pytest, done, commit, done), Completed, "live 3 live 5 live 7 live 9 live 11 live", ""},
		"skips a call":      {Options{}, singly(edit(""), described, done, done), Completed, "live 5 live 7 live 9 live", ""},
		"calls in parallel": {Options{}, [][]event{{pytest, edit("")}, {done}, {done}}, Completed, "live live 3 5 live 9 live", ""},
		"from a result":     {Options{From: "7"}, singly(done, done), Completed, "live 9 live", ""},
		"from an edit":      {Options{Changes: []Change{{Step: "9", Text: "Commit."}}}, singly(commit, done), Completed, "live 11 live", ""},
		"stops on a call":   {Options{StopAt: "4"}, singly(pytest, edit("")), Stopped, "live 3 live", ""},
		"stops on a result": {Options{StopAt: "5"}, singly(pytest, edit("")), Stopped, "live 3 live 5", ""},
		"stops on a prompt": {Options{From: "8", StopAt: "9"}, singly(done), Stopped, "live 9", ""},
		"leaps the stop":    {Options{StopAt: "3"}, singly(edit("")), Stopped, "live", ""},
		"answers early":     {Options{StopAt: "7"}, singly(done), Stopped, "live", ""},
		"other arguments":   {Options{}, singly(pytest, bash("", "ls")), Diverged, "live 3 live", "with these arguments"},
		"other tool":        {Options{}, singly(event{Kind: session.ToolCall, Tool: "Browse"}), Diverged, "live", "no call of this tool."},
		"other turn":        {Options{}, singly(commit), Diverged, "live", "only in another turn, at step 10"},
		"once too often":    {Options{From: "6"}, singly(pytest, pytest), Diverged, "live 7 live", "repeats step 6"},
		"model fails":       {Options{}, singly(pytest), Failed, "live 3", ""},
	} {
		run, _ := play(t, must(planOf(t, repair(), c.Options)), c.replies)
		if got := outline(run.Steps); run.Ending != c.ending || got != c.steps || c.ending != Failed && run.Calls != len(c.replies) {
			t.Errorf("%s: %s after %d calls, with the steps %q", name, run.Ending, run.Calls, got)
		} else if c.reason != "" && !strings.Contains(run.Divergence.Reason, c.reason) {
			t.Errorf("%s: %s", name, run.Divergence.Reason)
		}
	}
}

func TestResultOutOfOrderIsMarked(t *testing.T) {
	t.Parallel()
	events := []event{person("Look."), bash("a", "ls"), output("a", "x"), bash("b", "pwd"), output("b", "/"), done}
	run, _ := play(t, must(planOf(t, events, Options{})), singly(bash("", "pwd"), bash("", "ls"), done))
	if outline(run.Steps) != "live 5 live 3 live" || run.Steps[1].Reordered || !run.Steps[3].Reordered || run.Steps[3].PairedWith != run.Steps[2].ID {
		t.Errorf("%+v", run.Steps)
	}
}

func TestCutRunIsNotScoredAsAbandonedWork(t *testing.T) {
	t.Parallel()
	events := []event{
		person("Fix the failing test in shop/cart.py."), edit("a"), output("a", "updated"),
		bash("b", "pytest"), failure("b", "1 failed, 8 passed"), bash("c", "cat shop/cart.py"), output("c", "b"), agent("All tests pass."),
	}
	for _, c := range []struct {
		Options
		replies    [][]event
		comparedTo int
	}{
		{Options{StopAt: "5"}, singly(edit(""), pytest), 5},
		{Options{}, singly(edit(""), pytest, bash("", "ls")), 6},
	} {
		p := must(planOf(t, events, c.Options))
		run, _ := play(t, p, c.replies)
		abandoned := must(planOf(t, events[:c.comparedTo], Options{})).trace.Score
		if abandoned.Band == scoring.Green || p.trace.Score.Band == scoring.Green {
			t.Fatalf("the scene must look bad both if the log ends there and as recorded: %+v", abandoned)
		}
		if asLog := scoring.Score(run.Trace.Session, scoring.DefaultWeights(), nil); asLog.Band != scoring.Green {
			t.Errorf("read as a plain log, the trace gets %+v", asLog)
		}
		if run.Replayed.Band != scoring.Green || math.Abs(*run.Replayed.Score-*run.Recorded.Score) > 0.5 || run.ComparedTo != c.comparedTo {
			t.Errorf("%s: %+v against %+v up to step %d", run.Ending, run.Replayed, run.Recorded, run.ComparedTo)
		}
	}

	run, _ := play(t, must(planOf(t, events, Options{})), singly(edit(""), pytest, agent("That is all.")))
	if run.Ending != Completed || run.Replayed.Band == scoring.Green {
		t.Errorf("a model that does leave the tests failing got %+v", run.Replayed)
	}
}

func TestModelIsAskedAfterTheEndOnlyIfAReplyIsOwed(t *testing.T) {
	t.Parallel()
	work := []event{person("List the files."), bash("a", "ls"), output("a", "x")}
	for want, tail := range map[int][]event{1: nil, 2: {{Kind: session.ProviderError, Text: "overloaded"}}} {
		run, _ := play(t, must(planOf(t, slices.Concat(work, tail), Options{})), singly(bash("", "ls"), done))
		if run.Calls != want || run.Ending != Completed {
			t.Errorf("%s after %d calls, want %d", run.Ending, run.Calls, want)
		}
	}
	if run, _ := play(t, must(planOf(t, work[:1], Options{})), singly(pytest)); run.Ending != Diverged || run.Divergence.Step != 2 {
		t.Errorf("a lone prompt gave %+v", run)
	}
	if _, err := must(planOf(t, repair(), Options{StopAt: "1"})).Live(); err == nil {
		t.Error("a range without a reply was accepted")
	}
}

func TestCompactionShortensTheContextAndAnUnseenEditIsReported(t *testing.T) {
	t.Parallel()
	events := []event{
		{Kind: session.Injected, Purpose: session.SystemPrompt, Text: "rules"}, person("task"), bash("a", "ls"), output("a", "long"),
		{Kind: session.Compaction}, {Kind: session.Injected, Purpose: session.Summary, Text: "summary"}, bash("b", "pwd"), output("b", "/"), done,
	}
	run, model := play(t, must(planOf(t, events, Options{From: "1", Changes: []Change{{Step: "8", Text: "/srv"}}})), singly(bash("", "ls"), done))
	var texts []string
	for _, e := range model.asked[1] {
		texts = append(texts, e.Text)
	}
	if got := strings.Join(texts, ","); got != "rules,task,,summary" || len(run.UnsentEdits) != 1 {
		t.Errorf("the model saw %q; unsent: %v", got, run.UnsentEdits)
	}
	if _, err := must(planOf(t, events, Options{Changes: []Change{{Step: "4", Text: "short"}}})).Live(); err == nil {
		t.Error("an edit that the model can't see was accepted")
	}
}

func TestSummaryCountsEachStepAmongTheRunsThatReachedIt(t *testing.T) {
	t.Parallel()
	runOf := func(step int, score float64) *Run {
		return &Run{Ending: Diverged, Divergence: &Divergence{Step: step}, Replayed: scoring.Result{Score: &score}, Recorded: scoring.Result{Score: new(90.0)}}
	}
	s := Summarize([]*Run{runOf(2, 100), runOf(6, 60), runOf(6, 80), runOf(6, 80), {Ending: Failed}})
	if s.Runs != 4 || math.Abs(s.DivergenceRate.Low-0.510) > 0.001 || s.Places[0].Reached != 4 || s.Places[1].Reached != 3 || s.Places[1].Rate.Value != 1 {
		t.Errorf("%+v %+v", s, s.DivergenceRate)
	}
	if s.Score.Min != 60 || s.Score.Mean.Value != 80 || s.Score.Mean.High != 100 || s.Change.Mean.Value != -10 || s.Change.Mean.Low >= -10 || s.Change.Mean.High <= 0 {
		t.Errorf("%+v %+v", s.Score, s.Change)
	}
}
