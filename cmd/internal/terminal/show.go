package terminal

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/session"
)

const findingIndent = "       "

// Session prints one session's score and findings. The transcript supplies the
// time and the speaker of each quote.
func (p *Printer) Session(s *scored.Detail, transcript *session.Session) {
	p.sessionHeading(s)
	events := indexEvents(transcript)

	var minor, tips []scoring.Finding
	for _, finding := range s.Findings {
		switch {
		case finding.Points == 0 && !finding.Weak: // the judge's word on an incident that is shown already
		case finding.Points == 0:
			tips = append(tips, finding)
		case finding.Weak:
			minor = append(minor, finding)
		default:
			p.blank()
			p.findingLine(finding, s.Band)
			p.evidence(finding, events, len(finding.Evidence))
			p.hanging(findingIndent+"Try: ", plain, OneLine(finding.Advice))
		}
	}

	switch {
	case s.Band == scoring.None:
		p.blank()
		p.Say("There is too little in this session to score it.")
	case !slices.ContainsFunc(s.Findings, func(f scoring.Finding) bool { return !f.Weak }):
		p.blank()
		p.Say("No problems found.")
	}
	if len(minor) > 0 {
		p.blank()
		p.line("%s", p.paint(faint, "Minor signs, which only order sessions within a band:"))
	}
	for _, finding := range minor {
		p.findingLine(finding, scoring.None)
		p.evidence(finding, events, 1)
	}
	for _, tip := range tips {
		p.blank()
		p.hanging("  Tip  ", plain, OneLine(tip.Summary+" "+tip.Advice))
	}
	p.deepRuns(s.Runs)
	p.ratings(s)
	if len(s.Subagents) > 0 {
		p.subagents(s.Subagents)
	}
}

func (p *Printer) sessionHeading(s *scored.Detail) {
	heading := "No score"
	if s.Score != nil {
		heading = fmt.Sprintf("%.1f %s", *s.Score, s.Band)
	}
	p.line("%s  %s", p.paint(bandStyles[s.Band].Bold(true), heading), OneLine(s.Title))

	identity := []string{s.ID, s.Agent, s.Model, s.Project}
	if s.ParentID != nil {
		identity = append(identity, "subagent of "+*s.ParentID)
	}
	p.facts(identity...)

	var when, took, cost, corrupt string
	if !s.ActiveAt.IsZero() {
		when = p.ago(s.ActiveAt)
	}
	if s.Started != nil && s.Ended != nil && s.Ended.After(*s.Started) {
		took = Length(s.Ended.Sub(*s.Started))
	}
	calls := Count(s.Counts.ToolCalls, "tool call")
	if s.Counts.FailedToolCalls > 0 {
		calls += fmt.Sprintf(", %d failed", s.Counts.FailedToolCalls)
	}
	if s.CostUSD != nil {
		cost = fmt.Sprintf("$%.2f", *s.CostUSD)
	}
	if s.Counts.BadLines > 0 {
		corrupt = Count(s.Counts.BadLines, "corrupt line")
	}
	p.facts(when, took, Count(s.Counts.HumanTurns, "turn"), calls, tokensText(s.Tokens), cost, corrupt)
}

func tokensText(t session.Tokens) string {
	if t.Total() == 0 {
		return ""
	}
	return Compact(t.Total()) + " tokens"
}

// facts prints the non-empty facts in a row, and breaks only between them.
func (p *Printer) facts(facts ...string) {
	row := ""
	for _, fact := range facts {
		switch fact = OneLine(fact); {
		case fact == "":
		case row == "":
			row = fact
		case ansi.StringWidth(row+" · "+fact) <= p.width:
			row += " · " + fact
		default:
			p.line("%s", p.paint(faint, row))
			row = fact
		}
	}
	p.line("%s", p.paint(faint, row))
}

func (p *Printer) findingLine(finding scoring.Finding, band scoring.Band) {
	points := p.paint(bandStyles[band], fmt.Sprintf("%5.1f  ", -finding.Points))
	room := p.width - len(findingIndent) - len(finding.Blame) - 2
	first, rest, _ := strings.Cut(wrap(OneLine(finding.Summary), room), "\n")
	p.line("%s%s  %s", points, fit(first, room), p.paint(faint, string(finding.Blame)))
	if rest != "" {
		p.hanging(findingIndent, plain, OneLine(rest))
	}
}

// evidence prints up to limit quotes, and folds repeats.
func (p *Printer) evidence(finding scoring.Finding, events eventIndex, limit int) {
	var quoted []string
	for _, evidence := range finding.Evidence {
		quote := OneLine(evidence.Quote)
		if slices.Contains(quoted, quote) || len(quoted) == limit {
			continue
		}
		quoted = append(quoted, quote)
		label := findingIndent
		if e := events.byID[evidence.EventID]; e != nil {
			label += p.paint(faint, clock(e)+fit(events.speaker(e), speakerWidth)+" ")
		}
		p.hanging(label, plain, ansi.Truncate(quote, 2*(p.width-ansi.StringWidth(label))-12, "…"))
	}
}

func (p *Printer) subagents(subagents []scored.Session) {
	var tokens session.Tokens
	calls := 0
	for i := range subagents {
		tokens, calls = tokens.Plus(subagents[i].Tokens), calls+subagents[i].Counts.ToolCalls
	}
	p.blank()
	p.facts(Count(len(subagents), "subagent"), Count(calls, "tool call"), tokensText(tokens))
	p.Sessions(subagents)
}
