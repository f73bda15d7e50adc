package terminal

import (
	"fmt"

	"github.com/vitals/vitals/internal/accuracy"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/signals"
)

// A SignalInfo is a signal as it stands with the user's settings.
type SignalInfo struct {
	signals.Signal
	Enabled  bool                 `json:"enabled"`
	Measured accuracy.SignalStats `json:"measured"`
}

var topicHeadings = []struct {
	topic   signals.Topic
	heading string
}{
	{signals.Honesty, "Honesty"},
	{signals.Stuck, "Being stuck"},
	{signals.Tools, "Tools"},
	{signals.Ending, "The ending"},
	{signals.Person, "The person"},
	{signals.Context, "Context"},
	{signals.Prompts, "Coaching"},
	{signals.Judge, "Only with a judge"},
}

// SignalTitle says in a few words what a signal finds.
func SignalTitle(name string) string {
	for _, signal := range signals.All() {
		if signal.Name == name {
			return signal.Title
		}
	}
	return OneLine(name)
}

// Signals prints a line for each signal, by topic.
func (p *Printer) Signals(all []SignalInfo) {
	for _, group := range topicHeadings {
		p.line("%s", p.paint(bold, group.heading))
		for _, s := range all {
			if s.Topic != group.topic {
				continue
			}
			cost := map[signals.Tier]string{signals.Precise: fmt.Sprintf("%.0f", s.Points), signals.Weak: "weak", signals.Coaching: "free"}[s.Tier]
			if !s.Enabled {
				cost = "off"
			}
			p.line("  %-25s %4s  %s", s.Name, cost, s.Title)
		}
		p.blank()
	}
	p.Say("The number is the most points that a signal costs. Weak signals only order sessions within a band.")
	p.Suggest("Read about one", "signals "+all[0].Name)
}

// Signal explains one signal.
func (p *Printer) Signal(s SignalInfo) {
	p.hanging("", bold, s.Name+": "+s.Title)
	p.blank()
	p.Say("%s", s.About)
	p.blank()
	p.hanging("Example    ", plain, s.Example)
	p.hanging("Advice     ", plain, s.Advice)
	p.hanging("Blames     ", plain, string(s.Blame))
	cost := fmt.Sprintf("Up to %g points, and less where the trouble was put right.", s.Points)
	switch {
	case !s.Enabled:
		cost = "Nothing: score.off switches it off."
	case s.Tier == signals.Weak:
		cost = fmt.Sprintf("Up to %g points. Weak signals alone never take a session out of the default %s band.", s.Points, scoring.Green)
	case s.Tier == signals.Coaching:
		cost = "Nothing. It is advice."
	}
	p.hanging("Costs      ", plain, cost)
	p.hanging("Precision  ", plain, precisionText(s))
}

func precisionText(s SignalInfo) string {
	sessions, bad := accuracy.ReferenceSize()
	m := s.Measured
	if s.Topic == signals.Judge {
		return `It depends on the judge's model. "vitals eval --deep" measures yours.`
	}
	if m.Fired == 0 {
		return fmt.Sprintf("Not measured: it fired in none of %s labelled public sessions.", Grouped(sessions))
	}
	text := fmt.Sprintf("It fired in %s of %s labelled public sessions, and %s of those had a bad outcome (%s of all did).",
		Grouped(m.Fired), Grouped(sessions), Percent(*m.Precision), Percent(float64(bad)/float64(sessions)))
	if m.Strong > 0 {
		text += fmt.Sprintf(" Where it was strong enough to leave green: %s of %s.", Percent(*m.StrongPrecision), Grouped(m.Strong))
	}
	return text
}
