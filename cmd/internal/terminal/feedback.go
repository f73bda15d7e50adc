package terminal

import (
	"fmt"

	"github.com/vitals/vitals/feedback"
	"github.com/vitals/vitals/internal/accuracy"
	"github.com/vitals/vitals/internal/scored"
)

// RatingText says what a rating says.
func RatingText(r scored.Rating) string {
	subject := "the analysis"
	if r.Signal != "" {
		subject = "the finding " + OneLine(r.Signal)
	}
	return map[scored.Verb]string{
		scored.Yes: "the problem was solved", scored.No: "the problem was not solved",
		scored.Useful: subject + " is useful", scored.NotUseful: subject + " is not useful",
	}[r.Verb]
}

// Rated confirms a rating, and says which session it went to.
func (p *Printer) Rated(s *scored.Session, r scored.Rating) {
	p.Say("Recorded for %s (score %s): %s.", OneLine(s.Handle), scoreText(s.Score), RatingText(r))
}

func (p *Printer) ratings(s *scored.Detail) {
	for i, r := range s.Feedback {
		if i == 0 {
			p.blank()
			p.line("%s", p.paint(bold, "Feedback"))
		}
		text := fmt.Sprintf("%s, %s: %s.", OneLine(r.By), p.ago(r.RatedAt), RatingText(r))
		if r.Note != "" {
			text += ` "` + OneLine(r.Note) + `"`
		}
		if r.Revision != s.Revision {
			text += " (of an earlier revision)"
		}
		p.hanging("  ", plain, text)
	}
}

// ReviewPrompt asks for the key that rates a session.
func (p *Printer) ReviewPrompt(number, of int) {
	key := func(k string) string { return p.paint(cyan, "["+k+"]") }
	p.blank()
	p.line("%s %s yes  %s no", p.paint(bold, fmt.Sprintf("%d of %d. Was the problem solved?", number, of)), key("y"), key("n"))
	p.line("Or the analysis: %s useful  %s not useful", key("u"), key("x"))
	p.line("%s transcript  %s skip  %s quit", key("t"), key("s"), key("q"))
}

// Agreement prints how far three opinions agree, and what people say of each signal.
func (p *Printer) Agreement(a *feedback.Agreement) {
	p.line("%s", p.paint(faint, fit("DID IT GO BADLY?", 22)+"SESSIONS  AGREED  KAPPA  95% INTERVAL"))
	row := func(name string, pair accuracy.Agreement) {
		kappa := "    -"
		if k := pair.Kappa; k != nil {
			kappa = fmt.Sprintf("%5.2f  %.2f to %.2f", unsignedZero(k.Value, 2), unsignedZero(k.Low, 2), unsignedZero(k.High, 2))
		}
		p.line("%s%8s  %6s  %s", fit(name, 22), Grouped(pair.Sessions), optionalPercent(pair.Agreed), kappa)
	}
	row("score and people", a.ScoreAndPeople)
	row("judge and people", a.JudgeAndPeople)
	row("judge and rules", a.JudgeAndRules)
	p.blank()
	if len(a.Signals) > 0 {
		p.line("%s", p.paint(faint, fit("SIGNAL", 28)+"USEFUL  NOT USEFUL"))
		for _, s := range a.Signals {
			p.line("%s%6s  %10s", fit(OneLine(s.Signal), 28), Grouped(s.Useful), Grouped(s.NotUseful))
		}
		p.blank()
	}
	p.Say("Kappa is 0 for chance and 1 for full agreement. Badly means yellow or red to the rules, an unmet goal to the judge, and \"no\" to people.")
	if a.ScoreAndPeople.Sessions == 0 {
		p.Suggest("Say how some sessions ended", "review")
	}
}
