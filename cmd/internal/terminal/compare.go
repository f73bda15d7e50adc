package terminal

import (
	"fmt"
	"strings"

	"github.com/vitals/vitals/pipeline/trends"
	"github.com/vitals/vitals/scoring"
)

var (
	gateTitles = map[string]string{trends.Pass: "Passed", trends.Fail: "Failed", trends.Undecided: "Can't tell"}
	gateBands  = map[string]scoring.Band{trends.Pass: scoring.Green, trends.Fail: scoring.Red, trends.Undecided: scoring.Yellow}
)

// Comparison prints two sides and their difference. gate may be nil.
func (p *Printer) Comparison(c *trends.Comparison, gate *trends.Gate) {
	p.line("%s", p.paint(faint, "SIDE       SESSIONS  UNSCORED  SCORE  95% INTERVAL   FROM"))
	row := func(name string, s trends.Side) {
		mean, interval := meanText(s.Mean)
		p.line("%-9s  %8s  %8s  %5s  %-13s  %s", name, Grouped(s.Sessions), Grouped(s.Unscored), mean, interval, OneLine(s.Name))
	}
	row("baseline", c.Baseline)
	row("candidate", c.Candidate)
	if c.Difference != nil {
		p.blank()
		p.Say("%s", differenceText(c))
	}
	for i, move := range c.Signals {
		if i == 0 {
			p.blank()
			p.line("%s", p.paint(faint, fit("SIGNAL THAT MOVED", 28)+"BASELINE  CANDIDATE"))
		}
		p.line("%s%8s  %9s", fit(move.Signal, 28), Percent(move.Baseline), Percent(move.Candidate))
	}
	if gate != nil {
		p.blank()
		p.hanging(p.paint(bandStyles[gateBands[gate.Result]].Bold(true), gateTitles[gate.Result]+".")+" ", plain, gateText(gate))
	}
}

// ComparisonMarkdown returns a comparison for a pull request. It quotes no session.
func ComparisonMarkdown(c *trends.Comparison, gate *trends.Gate) string {
	var b strings.Builder
	if gate == nil {
		b.WriteString("### Session health\n\n")
	} else {
		fmt.Fprintf(&b, "### Session health: %s\n\n%s\n\n", strings.ToLower(gateTitles[gate.Result]), gateText(gate))
	}
	b.WriteString("| Side | From | Sessions | Unscored | Mean score | 95% interval |\n| --- | --- | ---: | ---: | ---: | --- |\n")
	row := func(name string, s trends.Side) {
		mean, interval := meanText(s.Mean)
		from := strings.NewReplacer("`", "'", "|", `\|`).Replace(OneLine(s.Name))
		fmt.Fprintf(&b, "| %s | `%s` | %d | %d | %s | %s |\n", name, from, s.Sessions, s.Unscored, mean, interval)
	}
	row("Baseline", c.Baseline)
	row("Candidate", c.Candidate)
	if c.Difference != nil {
		fmt.Fprintf(&b, "\n%s\n", differenceText(c))
	}
	for i, move := range c.Signals {
		if i == 0 {
			b.WriteString("\n| Signal that moved | Baseline | Candidate |\n| --- | ---: | ---: |\n")
		}
		fmt.Fprintf(&b, "| `%s` | %s | %s |\n", move.Signal, Percent(move.Baseline), Percent(move.Candidate))
	}
	return b.String()
}

func meanText(m *trends.Interval) (mean, interval string) {
	if m == nil {
		return "-", "-"
	}
	return fmt.Sprintf("%.1f", m.Value), fmt.Sprintf("%.1f to %.1f", m.Low, m.High)
}

func differenceText(c *trends.Comparison) string {
	d := c.Difference
	text := fmt.Sprintf("The difference is %s points (90%% interval %s to %s).", signed(d.Value), signed(d.Low), signed(d.High))
	switch {
	case min(c.Baseline.Sessions-c.Baseline.Unscored, c.Candidate.Sessions-c.Candidate.Unscored) < trends.SmallSample:
		return text + " The samples are too small to go by."
	case d.Low <= 0 && d.High >= 0:
		return text + " The two can't be told apart."
	}
	return text
}

func gateText(g *trends.Gate) string {
	if g.Needed == 0 {
		return g.Reason
	}
	return fmt.Sprintf("%s It would take about %s a side.", g.Reason, Count(g.Needed, "scored session"))
}
