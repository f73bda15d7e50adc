// Package terminal prints for people. Every text from a log passes through
// Clean, so it can't move the cursor or change colours.
package terminal

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"github.com/vitals/vitals/scoring"
)

const (
	plainWidth = 80
	minWidth   = 60
	maxWidth   = 120
)

// A Printer writes lines that fit the terminal, or 80 columns in a pipe.
type Printer struct {
	// Flags is added to each suggested command, such as " --demo".
	Flags string

	out        io.Writer
	width      int
	isTerminal bool
	colour     bool
	now        time.Time
}

// New returns a printer for out, which ends in file. It uses colour only on a
// terminal, and not where NO_COLOR is set.
func New(out io.Writer, file *os.File) *Printer {
	p := &Printer{out: out, width: plainWidth, now: time.Now()}
	if term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb" {
		lipgloss.EnableLegacyWindowsANSI(file)
		p.isTerminal, p.colour = true, os.Getenv("NO_COLOR") == ""
		if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
			p.width = max(minWidth, min(width, maxWidth))
		}
	}
	return p
}

// IsTerminal reports whether a person is likely to watch the output.
func (p *Printer) IsTerminal() bool { return p.isTerminal }

// The 16 basic colours follow the user's theme, light or dark.
var (
	plain = lipgloss.NewStyle()
	bold  = plain.Bold(true)
	faint = plain.Faint(true)
	cyan  = plain.Foreground(lipgloss.Cyan)

	bandStyles = map[scoring.Band]lipgloss.Style{
		scoring.Green:  plain.Foreground(lipgloss.Green),
		scoring.Yellow: plain.Foreground(lipgloss.Yellow),
		scoring.Red:    plain.Foreground(lipgloss.Red),
		scoring.None:   faint,
	}
)

func (p *Printer) paint(style lipgloss.Style, text string) string {
	if !p.colour || text == "" {
		return text
	}
	return style.Render(text)
}

// line prints one line, cut to the width.
func (p *Printer) line(format string, args ...any) {
	fmt.Fprintln(p.out, strings.TrimRight(ansi.Truncate(fmt.Sprintf(format, args...), p.width, "…"), " "))
}

func (p *Printer) blank() { fmt.Fprintln(p.out) }

// hanging wraps text after a label, and indents the later lines to match.
func (p *Printer) hanging(label string, style lipgloss.Style, text string) {
	indent := ansi.StringWidth(label)
	for line := range strings.SplitSeq(wrap(text, p.width-indent), "\n") {
		p.line("%s%s", label, p.paint(style, line))
		label = strings.Repeat(" ", indent)
	}
}

// Say prints a sentence, wrapped.
func (p *Printer) Say(format string, args ...any) {
	p.hanging("", plain, Clean(fmt.Sprintf(format, args...)))
}

// Notice prints text that is clean already. It wraps only on a terminal, so
// that in a log each notice is one line to search.
func (p *Printer) Notice(text string) {
	if p.isTerminal {
		text = wrap(text, p.width)
	}
	fmt.Fprintln(p.out, text)
}

// Suggest prints the command to type next. A command is never cut.
func (p *Printer) Suggest(reason, command string) {
	fmt.Fprintf(p.out, "%s: %s\n", reason, p.paint(cyan, "vitals "+Clean(command)+p.Flags))
}

// wrap breaks text between words. ansi.Wrap alone can overshoot at a hyphen or
// an indent, and what overshoots would be cut.
func wrap(text string, width int) string {
	return ansi.Hardwrap(ansi.Wrap(text, width, ""), width, true)
}

// fit pads or cuts text to a width.
func fit(text string, width int) string {
	text = ansi.Truncate(text, width, "…")
	return text + strings.Repeat(" ", max(width-ansi.StringWidth(text), 0))
}
