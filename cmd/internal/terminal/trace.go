package terminal

import (
	"fmt"

	"github.com/vitals/vitals/pipeline/trace"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/redact"
)

// Bundled says what a trace holds, and where it is.
func (p *Printer) Bundled(t *trace.Trace, path string) {
	events, markers := 0, 0
	for _, part := range t.Parts() {
		for _, e := range part.Session.Content().Events {
			events, markers = events+1, markers+redact.Count(e.Text)
			for _, arg := range e.Args {
				markers += redact.Count(arg.Value)
			}
		}
	}
	facts := []string{bandText(t.Score), Count(events, "event")}
	if len(t.Subagents) > 0 {
		facts = append(facts, Count(len(t.Subagents), "subagent"))
	}
	if t.Verdict != nil {
		facts = append(facts, "the judge's verdict")
	}
	fmt.Fprintln(p.out, "Wrote", OneLine(path)) // never broken, so that it can be copied
	p.facts(append(facts, Count(markers, "redaction"))...)
	p.Say("Prompts, code and paths are still in it. Read it before you share it.")
}

func bandText(r scoring.Result) string {
	if r.Score == nil {
		return "no score"
	}
	return fmt.Sprintf("%.1f %s", *r.Score, r.Band)
}

// Verification prints each fact on a line of its own.
func (p *Printer) Verification(name string, v trace.Verification) {
	outcome := p.paint(bandStyles[scoring.Green].Bold(true), "verified")
	if !v.OK() {
		outcome = p.paint(bandStyles[scoring.Red].Bold(true), "not verified")
	}
	fmt.Fprintf(p.out, "%s: %s\n", OneLine(name), outcome)
	p.fact("loads", v.Loads)
	p.fact("hash matches", v.HashMatches)
	p.fact("score reproduces", v.ScoreReproduces)
}

func (p *Printer) fact(name string, fact trace.Fact) {
	const nameWidth, answerWidth = 18, 13
	answer, band := "not checked", scoring.Yellow
	if fact.Holds != nil && *fact.Holds {
		answer, band = "yes", scoring.Green
	} else if fact.Holds != nil {
		answer, band = "no", scoring.Red
	}
	if label := "  " + fit(name, nameWidth) + p.paint(bandStyles[band], fit(answer, answerWidth)); p.isTerminal {
		p.hanging(label, plain, OneLine(fact.Detail))
	} else { // one line to search
		fmt.Fprintln(p.out, label+OneLine(fact.Detail))
	}
}
