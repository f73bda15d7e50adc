package terminal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/vitals/vitals/pipeline/trace"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/session"
)

// change prints a step's heading, and under it what each side has of its own.
func (p *Printer) change(c trace.Change) {
	var places []string
	if c.A != nil {
		places = append(places, fmt.Sprint("A ", c.A.Number))
	}
	if c.B != nil {
		places = append(places, fmt.Sprint("B ", c.B.Number))
	}
	e := cmp.Or(c.A, c.B).Event
	heading := "  " + p.paint(faint, strings.Join(places, ", ")) + "  " + eventIndex{}.speaker(e)
	if e.Purpose != "" {
		heading += " (" + strings.ReplaceAll(OneLine(string(e.Purpose)), "_", " ") + ")"
	}

	switch c.Kind {
	case trace.Removed:
		p.line("%s", heading)
		p.side("-", saying(e, nil))
	case trace.Added:
		p.line("%s", heading)
		p.side("+", saying(e, nil))
	case trace.OtherResult:
		p.line("%s  %s", heading, p.start(saying(e, nil)))
		p.sides(resultLabel(c.A.Result), saying(c.A.Result, nil), resultLabel(c.B.Result), saying(c.B.Result, nil))
	default:
		p.line("%s", heading)
		p.sides("", saying(c.A.Event, c.B.Event), "", saying(c.B.Event, c.A.Event))
		if a, b := resultLabel(c.A.Result), resultLabel(c.B.Result); a != b {
			p.sides(a, saying(c.A.Result, nil), b, saying(c.B.Result, nil))
		}
	}
}

// saying is an event's text with the arguments that other doesn't have.
func saying(e, other *session.Event) string {
	if e == nil {
		return ""
	}
	var parts []string
	if e.Text != "" {
		parts = append(parts, e.Text)
	}
	for _, arg := range e.Args {
		if other == nil || !slices.Contains(other.Args, arg) {
			parts = append(parts, arg.Name+": "+arg.Value)
		}
	}
	for _, attachment := range e.Attachments {
		parts = append(parts, fmt.Sprintf("[%s, %s]", attachment.Type, Count(attachment.Size, "byte")))
	}
	if e.Truncated {
		parts = append(parts, "[cut short]")
	}
	return strings.Join(parts, " · ")
}

func resultLabel(result *session.Event) string {
	switch {
	case result == nil:
		return "→ no result"
	case result.ExitCode != nil && *result.ExitCode != 0:
		return fmt.Sprintf("→ exit %d: ", *result.ExitCode)
	case result.Outcome == session.OK:
		return "→ "
	}
	return "→ " + OneLine(string(result.Outcome)) + ": "
}

// sides prints two texts from shortly before their first difference.
func (p *Printer) sides(labelA, a, labelB, b string) {
	const lead = 24 // bytes
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	if same > 2*lead && a != b {
		from := same - lead
		for from > 0 && !utf8.RuneStart(a[from]) {
			from--
		}
		a, b = "…"+a[from:], "…"+b[from:]
	}
	p.side("-", labelA+a)
	p.side("+", labelB+b)
}

func (p *Printer) side(sign, text string) {
	style := bandStyles[scoring.Red]
	if sign == "+" {
		style = bandStyles[scoring.Green]
	}
	p.line("    %s", p.paint(style, sign+" "+cmp.Or(p.start(text), "(nothing)")))
}

// start is as much of a text as a line can show, with its line breaks visible.
func (p *Printer) start(text string) string {
	return OneLine(strings.ReplaceAll(text[:min(len(text), 8*p.width)], "\n", " ⏎ "))
}
