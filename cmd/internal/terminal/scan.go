package terminal

import (
	"fmt"
	"strings"
	"time"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/pipeline"
	"github.com/vitals/vitals/scoring"
)

// Scan prints what a scan did and how the stored sessions stand.
func (p *Printer) Scan(report pipeline.ScanReport, overview *store.Overview) {
	p.line("%s %s", p.paint(bold, "Scored "+Count(overview.Sessions, "session")), "("+scanChanges(report)+")")
	p.Bands(overview.Bands)
	if len(overview.Worst) > 0 {
		p.blank()
		p.explainedSessions(overview.Worst)
	}
	if len(overview.Problems) > 0 {
		p.blank()
		p.line("%s", p.paint(faint, "SESSIONS  COMMONEST PROBLEMS"))
		for _, problem := range overview.Problems {
			p.line("%8s  %s", Grouped(problem.Sessions), SignalTitle(problem.Signal))
		}
	}

	p.blank()
	troubled := overview.Bands[scoring.Red] + overview.Bands[scoring.Yellow]
	if troubled == 0 || len(overview.Worst) == 0 {
		p.Suggest("Nothing needs your attention. See them all", "list")
		return
	}
	if more := troubled - len(overview.Worst); more > 0 {
		p.Suggest(Grouped(more)+" more to look at", "list --sort score")
	}
	p.Suggest("See why", "show "+overview.Worst[0].Handle)
}

func scanChanges(report pipeline.ScanReport) string {
	var parts []string
	for _, change := range []struct {
		n    int
		what string
	}{{report.New, "new"}, {report.Changed, "changed"}, {report.Rescored, "rescored"}} {
		if change.n > 0 {
			parts = append(parts, fmt.Sprint(Grouped(change.n), " ", change.what))
		}
	}
	if report.Subagents > 0 {
		parts = append(parts, Count(report.Subagents, "subagent"))
	}
	if len(parts) == 0 {
		return "nothing new"
	}
	return strings.Join(parts, ", ")
}

// Pushed says what a scan sent to a server.
func (p *Printer) Pushed(report pipeline.PushReport, url string) {
	if report.Sent == 0 {
		p.line("Nothing new to send to %s", OneLine(url))
		return
	}
	p.line("%s to %s (%s)", p.paint(bold, "Sent "+Count(report.Sent, "session")), OneLine(url), scanChanges(pipeline.ScanReport{New: report.New, Changed: report.Changed}))
}

// Followed prints a line for each session that a watch has just scored.
func (p *Printer) Followed(sessions []scored.Session) {
	for i := range sessions {
		s := &sessions[i]
		p.line("%s  %s  %s  %s", p.paint(faint, time.Now().Format(time.TimeOnly)),
			p.paint(bandStyles[s.Band], fmt.Sprintf("%5s  %-6s", scoreText(s.Score), s.Band)), OneLine(s.Handle), p.gist(s))
	}
}
