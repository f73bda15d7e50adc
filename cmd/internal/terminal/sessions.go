package terminal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/verdict"
)

const maxProjectWidth = 12

type sessionColumns struct{ id, when, project int }

func (p *Printer) columnsFor(sessions []scored.Session) sessionColumns {
	c := sessionColumns{id: len("ID"), when: len("WHEN"), project: len("PROJECT")}
	for i := range sessions {
		s := &sessions[i]
		c.id = max(c.id, ansi.StringWidth(OneLine(s.Handle)))
		c.when = max(c.when, len(p.ago(s.ActiveAt)))
		c.project = max(c.project, min(ansi.StringWidth(OneLine(s.Project)), maxProjectWidth))
	}
	return c
}

func (p *Printer) sessionHeader(c sessionColumns, last string) {
	p.line("%s", p.paint(faint, fmt.Sprintf("SCORE  BAND    %s  %s  %s  %s", fit("ID", c.id), fit("WHEN", c.when), fit("PROJECT", c.project), last)))
}

func (p *Printer) sessionRow(c sessionColumns, s *scored.Session, last string) {
	p.line("%s  %s  %s  %s  %s", p.paint(bandStyles[s.Band], fmt.Sprintf("%5s  %-6s", scoreText(s.Score), s.Band)),
		fit(OneLine(s.Handle), c.id), fit(p.ago(s.ActiveAt), c.when), fit(cmp.Or(OneLine(s.Project), "-"), c.project), last)
}

// Sessions prints a line for each session: what went wrong, or else what was asked.
func (p *Printer) Sessions(sessions []scored.Session) {
	columns := p.columnsFor(sessions)
	p.sessionHeader(columns, "FINDING OR REQUEST")
	for i := range sessions {
		p.sessionRow(columns, &sessions[i], p.gist(&sessions[i]))
	}
}

func (p *Printer) gist(s *scored.Session) string {
	gist := p.paint(faint, OneLine(s.Title))
	if isTroubled(s) {
		gist = MainFinding(s)
	}
	if s.ParentID != nil {
		return "↳ " + gist
	}
	return gist
}

// explainedSessions gives each session a second line for its main finding.
func (p *Printer) explainedSessions(sessions []scored.Session) {
	columns := p.columnsFor(sessions)
	p.sessionHeader(columns, "REQUEST")
	for i := range sessions {
		s := &sessions[i]
		p.sessionRow(columns, s, p.paint(faint, OneLine(s.Title)))
		if len(s.Findings) > 0 {
			p.line("       %s", MainFinding(s))
		}
	}
}

// MainFinding says where a finding is a judge's, and if that saw only part of the session.
func MainFinding(s *scored.Session) string {
	finding, source := s.Findings[0], ""
	if slices.Contains(verdict.Questions(), verdict.Question(finding.Signal)) {
		if source = "Judge: "; s.Truncation != nil {
			source = "Judge (truncated): "
		}
	}
	return source + OneLine(finding.Summary)
}

func isTroubled(s *scored.Session) bool { return s.Band != scoring.Green && len(s.Findings) > 0 }

// Bands prints how many sessions are in each band.
func (p *Printer) Bands(counts map[scoring.Band]int) {
	var parts []string
	for _, band := range scoring.Bands() {
		if band != scoring.None {
			parts = append(parts, p.paint(bandStyles[band], Grouped(counts[band])+" "+string(band)))
		} else if counts[band] > 0 {
			parts = append(parts, Grouped(counts[band])+" too short to score")
		}
	}
	p.line("%s", strings.Join(parts, ", "))
}
