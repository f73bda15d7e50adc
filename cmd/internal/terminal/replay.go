package terminal

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/vitals/vitals/pipeline/trace/replay"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/session"
)

// Walk prints an offline replay.
func (p *Printer) Walk(w *replay.Walk, full bool) {
	p.facts(w.SessionID, w.Agent, w.RecordedModel, Count(w.RecordedSteps, "step"), "recorded score "+scoreAndBand(w.Recorded))
	p.steps(w.Edits, w.Steps, full)
	if len(w.Edits) == 0 {
		return
	}
	p.blank()
	if w.InvalidFrom == nil {
		p.Say("The recording stays valid: no reply follows the edit.")
		return
	}
	p.hanging("", bandStyles[scoring.Yellow], fmt.Sprintf("The recording stops being valid at step %d, a reply to the input as it was:", w.InvalidFrom.Number))
	p.step(*w.InvalidFrom, "", full)
	p.blank()
	p.Say("Add --live to have a model go on from the edit.")
}

// steps begins with the edits that are not among the steps.
func (p *Printer) steps(edits []replay.Edit, steps []replay.Step, full bool) {
	p.blank()
	for _, edit := range edits {
		if !slices.ContainsFunc(steps, func(step replay.Step) bool { return step.ID == edit.EventID }) {
			p.line("%5s  %s %s", stepNumber(edit.Step, ""), p.paint(cyan, fit("edited", speakerWidth+1)), gist(edit.Text))
		}
	}
	for _, step := range steps {
		p.step(step, "live", full)
	}
}

func stepNumber(n int, without string) string {
	if n == 0 {
		return without
	}
	return strconv.Itoa(n)
}

// step prints one line, and its notes below. unnumbered stands for a missing number.
func (p *Printer) step(step replay.Step, unnumbered string, full bool) {
	e := &step.Event
	name, style := eventIndex{}.speaker(e), faint
	switch {
	case e.Purpose == session.SystemPrompt:
		name = "system"
	case e.IsRequest():
		style = cyan.Bold(true)
	case e.Kind == session.Assistant, e.Kind == session.ToolCall:
		style = bold
	case e.Outcome == session.Failed, e.Kind == session.ProviderError:
		style = bandStyles[scoring.Red]
	}
	number := p.paint(faint, fmt.Sprintf("%5s", stepNumber(step.Number, unnumbered)))
	if full {
		p.line("%s  %s  %s", number, p.paint(style, cmp.Or(OneLine(e.Tool), name)), p.paint(faint, OneLine(e.ID)))
		p.eventBody(e)
	} else {
		p.line("%s  %s %s", number, p.paint(style, fit(name, speakerWidth+1)), eventGist(e))
	}

	notes := slices.Clone(step.Signals)
	if step.Edited {
		notes = append(notes, "edited")
	}
	if step.Reordered {
		notes = append(notes, "recorded earlier in the turn, so it may be out of date")
	}
	if step.PairedWith == "" && step.Number > 0 && e.Kind == session.ToolCall {
		notes = append(notes, "no result was recorded")
	}
	if len(notes) > 0 {
		p.hanging(findingIndent, bandStyles[scoring.Yellow], "▲ "+strings.Join(notes, ", "))
	}
}

func eventGist(e *session.Event) string {
	parts := []string{gist(e.Text)}
	for _, arg := range e.Args {
		if len(e.Args) == 1 {
			return gist(arg.Value)
		}
		parts = append(parts, gist(arg.Name+"="+arg.Value))
	}
	return strings.TrimSpace(strings.Join(parts, " "))
}

// gist is as much of a text as could fit on a line.
func gist(text string) string {
	return OneLine(strings.ToValidUTF8(text[:min(len(text), 8*maxWidth)], ""))
}

func scoreAndBand(r scoring.Result) string {
	if r.Score == nil {
		return "none"
	}
	return fmt.Sprintf("%.1f %s", *r.Score, r.Band)
}

// ServingReplay says how to reach a recording.
func (p *Printer) ServingReplay(s replay.Subject, url string) {
	p.facts(s.SessionID, s.Agent, s.RecordedModel, Count(s.RecordedSteps, "step"))
	p.Say("Serving the recording until Ctrl-C. Point your agent at it, with any key:")
	p.line("  export OPENAI_BASE_URL=%s OPENAI_API_KEY=none", url)
	p.blank()
}

// Served prints the reply to one request, or why there was none.
func (p *Printer) Served(reply []replay.Step, miss string, full bool) {
	if miss != "" {
		p.hanging(p.paint(bandStyles[scoring.Red].Bold(true), " MISS  "), plain, Clean(miss))
	}
	for _, step := range reply {
		p.step(step, "", full)
	}
}
