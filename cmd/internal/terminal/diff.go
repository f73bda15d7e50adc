package terminal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/pipeline/trace"
	"github.com/vitals/vitals/scoring"
)

const maxChangedCalls = 10

// Difference prints how session B differs from A. Unless all is set, it lists
// only the first of the calls, and no messages.
func (p *Printer) Difference(nameA, nameB string, d *trace.Difference, all bool) {
	p.diffSide("A", nameA, &d.A)
	p.diffSide("B", nameB, &d.B)
	if d.Rescored {
		p.Say("Both are scored with A's weights, and with verdicts only if both have one.")
	}
	p.blank()
	switch {
	case d.Identical:
		p.Say("No divergence: both have the same %s.", Count(d.Shared, "event"))
	case d.Shared == 0:
		p.line("%s", p.paint(bold, "First divergence, at the start"))
	default:
		p.line("%s", p.paint(bold, "First divergence, after "+Count(d.Shared, "equal event")))
	}
	if !d.Identical {
		p.change(*d.First)
		p.changedCalls(d, all)
		p.changedMessages(d.Messages, all)
	}
	p.changedFindings(d)
}

func (p *Printer) diffSide(letter, name string, s *scored.Session) {
	p.line("%s  %s  %s", p.paint(bold, letter), p.paint(bandStyles[s.Band], fit(bandText(s.Result), len("100.0 yellow"))), ending(OneLine(name), p.width-17))
	facts := slices.DeleteFunc([]string{s.Agent, s.Model, Count(s.Counts.HumanTurns, "turn"), Count(s.Counts.ToolCalls, "tool call"), tokensText(s.Tokens)},
		func(fact string) bool { return fact == "" })
	p.hanging("   ", faint, OneLine(strings.Join(facts, " · ")))
}

// ending keeps the end of a name, where paths differ.
func ending(name string, width int) string {
	if runes := []rune(name); len(runes) > width {
		return "…" + string(runes[len(runes)-width+1:])
	}
	return name
}

func (p *Printer) changedCalls(d *trace.Difference, all bool) {
	if d.SameCalls+len(d.Calls) == 0 {
		return
	}
	p.blank()
	p.hanging(p.paint(bold, "Tool calls: "), plain, strings.Join(append([]string{Grouped(d.SameCalls) + " the same"}, tally(d.Calls)...), ", "))
	shown := d.Calls
	if !all {
		shown = shown[:min(len(shown), maxChangedCalls)]
	}
	for _, change := range shown {
		p.change(change)
	}
	if more := len(d.Calls) - len(shown); more > 0 {
		p.line("%s", p.paint(faint, fmt.Sprintf("  and %s more, which --all lists", Grouped(more))))
	}
}

func (p *Printer) changedMessages(changes []trace.Change, all bool) {
	if len(changes) == 0 {
		return
	}
	p.blank()
	p.hanging(p.paint(bold, "Messages: "), plain, strings.Join(tally(changes), ", "))
	if all {
		for _, change := range changes {
			p.change(change)
		}
	}
}

func tally(changes []trace.Change) (parts []string) {
	counts := map[trace.ChangeKind]int{}
	for _, change := range changes {
		counts[change.Kind]++
	}
	add := func(kind trace.ChangeKind, words string) {
		if counts[kind] > 0 {
			parts = append(parts, Grouped(counts[kind])+" "+words)
		}
	}
	add(trace.Changed, "changed")
	add(trace.OtherResult, "with another result")
	add(trace.Removed, "only in A")
	add(trace.Added, "only in B")
	return parts
}

func (p *Printer) changedFindings(d *trace.Difference) {
	summary := "the same"
	switch change := d.ScoreChange; {
	case change != nil && *change > 0:
		summary = fmt.Sprintf("B scores %.1f higher", *change)
	case change != nil && *change < 0:
		summary = fmt.Sprintf("B scores %.1f lower", -*change)
	case len(d.Findings) > 0 && change != nil:
		summary = "others, for the same score"
	case change == nil && (d.A.Score != nil || d.B.Score != nil):
		summary = "one of the two is too short to score"
	}
	p.blank()
	p.line("%s%s", p.paint(bold, "Findings: "), summary)
	for _, c := range d.Findings {
		label := fmt.Sprintf("  %5s → %5s  ", pointsText(c.A), pointsText(c.B))
		p.hanging(label, plain, OneLine(cmp.Or(c.B, c.A).Summary))
	}
}

func pointsText(f *scoring.Finding) string {
	switch {
	case f == nil:
		return "none"
	case f.Points == 0:
		return "0.0"
	}
	return fmt.Sprintf("%.1f", -f.Points)
}
