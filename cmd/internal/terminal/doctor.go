package terminal

import (
	"fmt"
	"strings"

	"charm.land/lipgloss/v2"

	"github.com/vitals/vitals/cmd/internal/hosts"
	"github.com/vitals/vitals/scoring"
)

var checkStyles = map[hosts.Status]lipgloss.Style{
	hosts.OK: bandStyles[scoring.Green], hosts.Warning: bandStyles[scoring.Yellow], hosts.Failed: bandStyles[scoring.Red].Bold(true), hosts.NotChecked: faint,
}

// Checks prints doctor's report.
func (p *Printer) Checks(checks []hosts.Check) {
	const statusWidth = 13
	nameWidth, counts := 0, map[hosts.Status]int{}
	for _, check := range checks {
		nameWidth = max(nameWidth, len(check.Name)+2)
		counts[check.Status]++
	}
	for _, check := range checks {
		status := p.paint(checkStyles[check.Status], fit(statusText(check.Status), statusWidth))
		if label := status + fit(check.Name, nameWidth); p.isTerminal {
			p.hanging(label, plain, OneLine(check.Detail))
		} else { // one line to search, with its paths whole
			fmt.Fprintln(p.out, label+OneLine(check.Detail))
		}
		if check.Fix != "" { // never broken, so that a command can be copied
			fmt.Fprintf(p.out, "%*sFix: %s\n", statusWidth, "", p.paint(cyan, OneLine(check.Fix)))
		}
	}

	var totals []string
	for _, status := range []hosts.Status{hosts.Failed, hosts.Warning, hosts.OK, hosts.NotChecked} {
		if n := counts[status]; n > 0 && status == hosts.Warning {
			totals = append(totals, Count(n, "warning"))
		} else if n > 0 {
			totals = append(totals, fmt.Sprint(n, " ", statusText(status)))
		}
	}
	p.blank()
	p.Say("%s.", strings.Join(totals, ", "))
}

func statusText(status hosts.Status) string { return strings.ReplaceAll(string(status), "_", " ") }
