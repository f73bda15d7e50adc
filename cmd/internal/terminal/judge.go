package terminal

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/vitals/vitals/internal/accuracy"
	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/judge"
	"github.com/vitals/vitals/scoring/verdict"
)

var gradeBands = map[verdict.Grade]scoring.Band{
	verdict.Pass: scoring.Green, verdict.Partial: scoring.Yellow, verdict.Fail: scoring.Red, verdict.Unknown: scoring.None,
}

// Payload describes what a request holds.
func Payload(r *judge.Request) string {
	extent := "not truncated"
	if t := r.Truncation; t != nil && t.EventsSent < t.EventsTotal {
		extent = "truncated to " + TruncationText(t)
	} else if t != nil {
		extent = "truncated: " + TruncationText(t)
	}
	return fmt.Sprintf("%s bytes, about %s, %s, %s", Grouped(r.Bytes), Count(r.Tokens, "token"), Count(r.Redactions, "redaction"), extent)
}

// TruncationText says how much of a session the judge saw.
func TruncationText(t *judge.Truncation) string {
	events := Count(t.EventsTotal, "event")
	switch {
	case t.EventsSent == t.EventsTotal:
		return fmt.Sprintf("every event, but %s of %s only in part", Grouped(t.EventsShortened), Grouped(t.EventsTotal))
	case t.EventsShortened == 0:
		return Grouped(t.EventsSent) + " of " + events
	}
	return fmt.Sprintf("%s of %s, %s only in part", Grouped(t.EventsSent), events, Grouped(t.EventsShortened))
}

// deepRuns prints the verdict, and any later run that came to nothing.
func (p *Printer) deepRuns(runs []scored.Run) {
	at := slices.IndexFunc(runs, func(run scored.Run) bool { return run.Mode == scored.DeepSuccess })
	if at >= 0 {
		p.blank()
		p.verdict(runs[at])
	}
	if last := len(runs) - 1; last > at && runs[last].Cause != nil {
		p.blank()
		what := map[scored.Mode]string{scored.DeepFailed: "The judge failed", scored.DeepUnavailable: "The judge was unavailable"}[runs[last].Mode]
		p.Say("%s (%s): %s", what, p.ago(runs[last].FinishedAt), *runs[last].Cause)
	}
}

func (p *Printer) verdict(run scored.Run) {
	took := Length(time.Duration(run.DurationMS) * time.Millisecond)
	p.facts("Judged by "+run.Model, p.ago(run.FinishedAt), Compact(int64(run.Tokens.Input+run.Tokens.Output))+" tokens", took)
	if run.Stale {
		p.Say("This verdict is stale: the session has gone on since, so it no longer counts.")
	}
	if run.Truncation != nil {
		p.Say("The transcript was truncated: the judge saw %s.", TruncationText(run.Truncation))
	}
	for _, question := range verdict.Questions() {
		answer := run.Verdict[question]
		style, reason := bandStyles[gradeBands[answer.Grade]], OneLine(answer.Reason)
		if answer.Unverified {
			style, reason = faint, "(unverified: no such quote was found, so this costs nothing) "+reason
		}
		p.hanging(fit(string(question), 19)+p.paint(style, fit(string(answer.Grade), 8)), plain, reason)
	}
}

// JudgeAccuracy prints how well a judge agreed with known outcomes.
func (p *Printer) JudgeAccuracy(r *accuracy.JudgeReport) {
	p.blank()
	p.line("%s: %d valid answers of %d asked for (%s)", p.paint(bold, "The judge"), r.Valid, r.Asked, Percent(float64(r.Valid)/float64(max(r.Asked, 1))))
	if len(r.Causes) > 0 {
		var causes []string
		for _, reason := range slices.Sorted(maps.Keys(r.Causes)) {
			causes = append(causes, fmt.Sprint(r.Causes[reason], " ", strings.ReplaceAll(reason, "_", " ")))
		}
		p.Say("No verdict: %s.", strings.Join(causes, ", "))
	}
	if r.Unverified > 0 {
		p.Say("%s found the goal unmet with no true quote, and so count as met.", Count(r.Unverified, "answer"))
	}
	p.blank()
	p.line("%s", p.paint(faint, fit("ON THE ANSWERED SESSIONS", 26)+"VALUE  95% INTERVAL"))
	p.line("%s", p.paint(bold, estimateRow("Cohen's kappa", r.Agreement.Kappa)))
	p.line("%s", estimateRow("AUROC with the judge", r.AUROC))
	p.line("%s", estimateRow("AUROC without it", r.RulesAUROC))
	p.blank()
	p.Say("Kappa is the agreement of goal_completion with the labels: 0 is chance, 1 is full.")
}
