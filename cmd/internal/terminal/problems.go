package terminal

import (
	"fmt"
	"strings"
	"time"

	"github.com/vitals/vitals/pipeline/trends"
	"github.com/vitals/vitals/scoring"
)

// Problems prints each recurring failure with its cost, examples and advice.
func (p *Printer) Problems(problems []trends.Problem) {
	const indent = "    "
	for i, problem := range problems {
		if i > 0 {
			p.blank()
		}
		subject := SignalTitle(problem.Signal) + ","
		if problem.Error != "" {
			subject = OneLine(problem.Tool) + " has failed"
		} else if problem.Tool != "" {
			subject = fmt.Sprintf("%s (%s),", SignalTitle(problem.Signal), OneLine(problem.Tool))
		}
		p.hanging(fmt.Sprintf("%2d. ", i+1), bold, fmt.Sprintf("%s in %s since %s", subject, Count(problem.Sessions, "session"), p.day(problem.FirstSeen)))
		if problem.Error != "" {
			p.line("%s%s", indent, OneLine(problem.Error))
		}

		cost := "Cost " + Count(int(problem.Points+0.5), "point")
		if problem.Points < 1 {
			cost = "Cost under a point"
		}
		if problem.Tokens > 0 {
			cost += " and about " + Compact(int64(problem.Tokens)) + " tokens"
		}
		if problem.Status == "new" || problem.Status == "growing" {
			cost = p.paint(bandStyles[scoring.Red], strings.ToUpper(problem.Status)) + "  " + cost
		}
		p.line("%s%s; last seen %s", indent, cost, p.ago(problem.LastSeen))
		for _, example := range problem.Examples {
			p.line("%s%s  %s", indent, p.paint(cyan, OneLine(example.Handle)), p.paint(faint, OneLine(example.Summary)))
		}
		p.hanging(indent+"Try: ", plain, OneLine(problem.Advice))
	}
}

// day names a day as a person would.
func (p *Printer) day(at time.Time) string {
	switch at = at.Local(); {
	case at.Format(time.DateOnly) == p.now.Format(time.DateOnly):
		return "today"
	case at.Before(p.now) && at.After(p.now.AddDate(0, 0, -6)):
		return at.Weekday().String()
	case at.Year() == p.now.Year():
		return at.Format("2 January")
	}
	return at.Format("2 January 2006")
}
