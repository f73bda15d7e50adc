package terminal

import (
	"fmt"

	"github.com/vitals/vitals/internal/accuracy"
	"github.com/vitals/vitals/scoring"
)

// Accuracy prints how well the score told good sessions from bad ones.
func (p *Printer) Accuracy(r *accuracy.Report) {
	strata := ""
	if r.Strata > 1 {
		strata = fmt.Sprintf(", in %d strata", r.Strata)
	}
	p.line("%s: %s good, %s bad%s", p.paint(bold, Count(r.Sessions, "labelled session")), Grouped(r.Sessions-r.Bad), Grouped(r.Bad), strata)
	p.blank()

	p.line("%s", p.paint(faint, fit("RANKED BY", 26)+"AUROC  95% INTERVAL"))
	p.line("%s", p.paint(bold, estimateRow("vitals score", &r.AUROC)))
	p.line("%s", estimateRow("fewer messages", &r.Baselines.FewerMessages))
	p.line("%s", estimateRow("lower tool-error rate", &r.Baselines.ToolErrorRate))
	p.blank()

	p.line("%s", p.paint(faint, "BAND    SESSIONS  BAD OUTCOMES"))
	for _, band := range r.Bands {
		if band.Sessions > 0 || band.Band != scoring.None {
			p.line("%s  %8s  %12s", p.paint(bandStyles[band.Band], fit(string(band.Band), 6)), Grouped(band.Sessions), optionalPercent(band.BadShare))
		}
	}
	p.blank()

	p.line("%s", p.paint(faint, fit("SIGNAL", 26)+"FIRED  RATE  PRECISION  STRONG  PRECISION"))
	for _, s := range r.Signals {
		if s.Fired > 0 {
			p.line("%s%5s  %4s  %9s  %6s  %9s", fit(s.Signal, 26), Grouped(s.Fired), Percent(s.Rate), optionalPercent(s.Precision),
				Grouped(s.Strong), optionalPercent(s.StrongPrecision))
		}
	}
	p.blank()
	p.Say("AUROC is the chance that a good session ranks above a bad one; 0.5 is a coin flip. " +
		"Precision is the share of bad outcomes where a signal fired. A strong finding is one that can leave green.")
}

func estimateRow(name string, e *accuracy.Estimate) string {
	if e == nil {
		return fit(name, 26) + "too few sessions of each kind"
	}
	return fmt.Sprintf("%s%.3f  %.3f to %.3f", fit(name, 26), unsignedZero(e.Value, 3), unsignedZero(e.Low, 3), unsignedZero(e.High, 3))
}

func optionalPercent(share *float64) string {
	if share == nil {
		return "-"
	}
	return Percent(*share)
}
