package terminal

import (
	"fmt"

	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/scoring"
)

// Alerts prints each alert, and what holds it up if it isn't delivered.
func (p *Printer) Alerts(alerts []store.AlertRecord) {
	const indent = "          "
	for i, alert := range alerts {
		if i > 0 {
			p.blank()
		}
		p.hanging(fit(p.ago(alert.RaisedAt), len(indent)), bold, OneLine(alert.Title))
		p.hanging(indent, plain, OneLine(alert.Text))
		switch attempts := Count(alert.Attempts, "attempt"); {
		case alert.Delivery == store.Delivered:
			p.hanging(indent, faint, "Delivered.")
		case alert.Delivery == store.Undelivered:
			p.hanging(indent, bandStyles[scoring.Red], "Given up after "+attempts+": "+OneLine(alert.Cause))
		case alert.Attempts > 0:
			p.hanging(indent, bandStyles[scoring.Yellow], "Will be tried again, after "+attempts+": "+OneLine(alert.Cause))
		default:
			p.hanging(indent, faint, "Waits for a worker.")
		}
		fmt.Fprintln(p.out, indent+p.paint(cyan, OneLine(alert.Command))) // a command is never cut
	}
}
