package pipeline

import (
	"fmt"
	"math"
	"regexp"
	"strings"
	"time"

	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/pipeline/trends"
)

// The kinds of alert.
const (
	regressionAlert = "regression"
	problemAlert    = "new_problem"
	judgeAlert      = "judge_failing"
	testAlert       = "test"
)

const noticeTime = "2 Jan 15:04 UTC"

func regressionIncident(look *trends.Look) store.Incident {
	const maxNamed = 3
	before, after := look.Baseline, look.Candidate
	scoredBefore, scoredAfter := before.Sessions-before.Unscored, after.Sessions-after.Unscored
	text := fmt.Sprintf("The mean is %.1f in %d sessions since %s. It was %.1f in the %d before.",
		after.Mean.Value, scoredAfter, look.Split.UTC().Format(noticeTime), before.Mean.Value, scoredBefore)
	var risen []string
	for _, move := range look.Signals {
		if move.Candidate > move.Baseline && len(risen) < maxNamed {
			risen = append(risen, fmt.Sprintf("%s (%.0f%% of sessions, from %.0f%%)", move.Signal, 100*move.Candidate, 100*move.Baseline))
		}
	}
	if len(risen) > 0 {
		text += " Commoner now: " + strings.Join(risen, ", ") + "."
	}
	tenths := func(x float64) float64 { return math.Round(10*x) / 10 }
	return store.Incident{Kind: regressionAlert, Notice: store.Notice{
		Title:   fmt.Sprintf("Session health fell by %.1f points", -look.Difference.Value),
		Text:    text,
		Command: "vitals list --since " + look.Split.UTC().Format(time.RFC3339) + " --sort score",
		Figures: map[string]float64{
			"drop": tenths(-look.Difference.Value), "mean_score": tenths(after.Mean.Value), "sessions": float64(scoredAfter),
			"baseline_mean_score": tenths(before.Mean.Value), "baseline_sessions": float64(scoredBefore),
		},
	}}
}

// A log can call a tool anything. Only what looks like a name goes out.
var plainName = regexp.MustCompile(`^[\w.-]{1,64}$`)

// problemIncident leaves out the tool's error, which is an excerpt.
func problemIncident(p trends.Problem) store.Incident {
	tool := "a tool"
	if plainName.MatchString(p.Tool) {
		tool = "the tool " + p.Tool
	}
	what, identity := p.Signal, p.Signal
	if p.Error != "" { // it stays one problem, whichever signal finds it most
		what, identity = "an error of "+tool, ""
	} else if p.Tool != "" {
		what += " with " + tool
	}
	return store.Incident{Kind: problemAlert, Subject: fmt.Sprintf("%q", []string{identity, p.Tool, p.Error}), Notice: store.Notice{
		Title:   "New recurring problem: " + what,
		Text:    fmt.Sprintf("It is in %d sessions since %s, and in none before. It has cost %.0f points.", p.Sessions, p.FirstSeen.UTC().Format(noticeTime), p.Points),
		Command: "vitals problems --signal " + p.Signal,
		Figures: map[string]float64{"sessions": float64(p.Sessions), "points": p.Points},
	}}
}

// judgeIncident leaves out the cause, in which an endpoint can quote a transcript.
func judgeIncident(streak *store.Streak) store.Incident {
	return store.Incident{Kind: judgeAlert, Subject: fmt.Sprint(streak.First.UnixMilli()), Notice: store.Notice{
		Title: "The judge keeps failing: " + streak.Reason,
		Text: fmt.Sprintf("All %d tries since %s have failed. Sessions keep the scores that the rules gave them.",
			streak.Failures, streak.First.UTC().Format(noticeTime)),
		Command: "vitals doctor",
		Figures: map[string]float64{"failures": float64(streak.Failures)},
	}}
}
