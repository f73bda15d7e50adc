package terminal

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/vitals/vitals/pipeline/trace/replay"
	"github.com/vitals/vitals/pipeline/trends"
	"github.com/vitals/vitals/scoring"
)

// LiveRun prints a live replay, and compares it with the recording.
func (p *Printer) LiveRun(s replay.Subject, model string, run *replay.Run, full bool) {
	p.liveHeading(s, model, run)
	p.steps(s.Edits, run.Steps, full)
	p.blank()
	if d := run.Divergence; d != nil {
		p.hanging("", bandStyles[scoring.Red].Bold(true), fmt.Sprintf("Diverged at step %d. %s", d.Step, d.Reason))
		p.line("%s", p.paint(faint, "The model called:"))
		p.step(replay.Step{Event: d.Call}, "live", true)
		if len(d.Recorded) > 0 {
			p.line("%s", p.paint(faint, "The recording has:"))
		}
		for _, step := range d.Recorded {
			p.step(step, "", full)
		}
	} else {
		p.hanging("", bold, endingText(run)+".")
	}
	for _, edit := range run.UnsentEdits {
		p.Say("The model never saw the edit of step %d.", edit.Step)
	}

	p.blank()
	p.scoreWithFindings("Recording", run.Recorded)
	p.scoreWithFindings("Replay", run.Replayed)
	if run.Ending != replay.Completed {
		p.hanging("", faint, fmt.Sprintf("Both are scored up to step %d, and neither for leaving the work unfinished.", run.ComparedTo))
	}
	p.blank()
	if run.File != "" {
		fmt.Fprintf(p.out, "Wrote %s\n", OneLine(run.File)) // a path is never cut
	}
}

func (p *Printer) liveHeading(s replay.Subject, model string, runs ...*replay.Run) {
	calls, tokens := 0, 0
	for _, run := range runs {
		calls, tokens = calls+run.Calls, tokens+run.Tokens.Input+run.Tokens.Output
	}
	p.facts(s.SessionID, "replayed with "+model, Count(calls, "call"), Compact(int64(tokens))+" tokens")
}

func endingText(run *replay.Run) string {
	switch run.Ending {
	case replay.Diverged:
		return fmt.Sprint("Diverged at step ", run.Divergence.Step)
	case replay.Stopped:
		return fmt.Sprint("Stopped at step ", run.ComparedTo)
	case replay.Failed:
		return fmt.Sprint("Failed after step ", run.ComparedTo)
	}
	return "Ran to the end"
}

func (p *Printer) scoreWithFindings(label string, r scoring.Result) {
	if r.Score == nil {
		p.line("%s%s", fit(label, 11), p.paint(faint, "too short to score"))
		return
	}
	p.line("%s%s", fit(label, 11), p.paint(bandStyles[r.Band].Bold(true), scoreAndBand(r)))
	for _, finding := range r.Findings {
		if !finding.Weak && finding.Points > 0 {
			p.findingLine(finding, r.Band)
		}
	}
}

// Repeats prints several runs of one replay, and what they add up to.
func (p *Printer) Repeats(s replay.Subject, model string, runs []*replay.Run, summary replay.Summary) {
	p.liveHeading(s, model, runs...)
	p.blank()
	p.line("%s", p.paint(faint, "RUN  SCORE  RECORDING  TRACE         ENDING"))
	for i, run := range runs {
		ending := endingText(run)
		if d := run.Divergence; d != nil {
			ending += ": " + OneLine(d.Call.Tool) + " " + eventGist(&d.Call)
		}
		score := p.paint(bandStyles[run.Replayed.Band], fmt.Sprintf("%5s", scoreText(run.Replayed.Score)))
		p.line("%3d  %s  %9s  %.12s  %s", i+1, score, scoreText(run.Recorded.Score), run.Trace.SHA256, ending)
	}
	p.blank()
	if summary.Runs > 0 {
		p.repeatSummary(summary)
	}
	if slices.ContainsFunc(runs, func(run *replay.Run) bool { return len(run.UnsentEdits) > 0 }) {
		p.Say("In some runs the model never saw an edit.")
	}
	if file := runs[0].File; file != "" {
		fmt.Fprintf(p.out, "The traces are in %s\n", OneLine(filepath.Dir(file)))
	}
}

func (p *Printer) repeatSummary(s replay.Summary) {
	rate := func(r *trends.Interval) string {
		return fmt.Sprintf("%s (%s to %s)", Percent(r.Value), Percent(r.Low), Percent(r.High))
	}
	p.line("Diverged  %s", p.paint(bold, fmt.Sprintf("%d of %s, %s", s.Diverged, Count(s.Runs, "run"), rate(s.DivergenceRate))))
	for _, place := range s.Places {
		word := "flaky"
		if place.Diverged == place.Reached {
			word = "every time"
		}
		p.line("          step %d: %d of %d, %s, %s", place.Step, place.Diverged, place.Reached, rate(place.Rate), word)
	}
	if x := s.Score; x != nil {
		p.line("Score     mean %.1f (%.1f to %.1f), lowest %.1f, highest %.1f", x.Mean.Value, x.Mean.Low, x.Mean.High, x.Min, x.Max)
	}
	if x := s.Change; x != nil {
		p.line("Change    mean %+.1f (%+.1f to %+.1f) against the recording", x.Mean.Value, x.Mean.Low, x.Mean.High)
	}
	p.hanging("", faint, "In brackets are 95% intervals. The recording is scored as far as each run got.")
	p.blank()
}
