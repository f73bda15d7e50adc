package labels

import (
	"slices"
	"strings"
	"unicode"
)

// A title and notes can stand above the header.
const maxRowsAboveHeader = 50

var (
	separators = []rune{'\t', ',', ';', '|'}

	// The names that a column can have, the surest first.
	idNames      = []string{"sessionid", "id", "session"}
	outcomeNames = []string{"outcome", "label", "result", "verdict", "good", "success", "passed", "solved", "resolved"}
)

// A layout says where things are. A column that is absent is -1.
type layout struct {
	separator                             rune
	headerLine                            int // 0 where there is no header
	id, outcome, stratum, group, revision int
}

func findLayout(text string) (layout, bool) {
	for _, separator := range separators {
		rows := newReader(text, separator)
		for range maxRowsAboveHeader {
			row, err := rows.Read()
			if err != nil {
				break
			}
			if l, ok := layoutOf(row); ok {
				l.separator = separator
				l.headerLine, _ = rows.FieldPos(0)
				return l, true
			}
		}
	}
	// Two columns need no header.
	for _, separator := range separators {
		if row, err := newReader(text, separator).Read(); err == nil && len(row) == 2 {
			if _, ok := parseOutcome(cell(row, 1)); ok {
				return layout{separator: separator, outcome: 1, stratum: -1, group: -1, revision: -1}, true
			}
		}
	}
	return layout{}, false
}

func layoutOf(header []string) (layout, bool) {
	names := make([]string, len(header))
	for i, name := range header {
		name, _, _ = strings.Cut(name, "(") // as in "Outcome (1 = good)"
		names[i] = strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				return unicode.ToLower(r)
			}
			return -1
		}, name)
	}
	column := func(wanted ...string) int {
		for _, name := range wanted {
			if i := slices.Index(names, name); i >= 0 {
				return i
			}
		}
		return -1
	}
	l := layout{
		id: column(idNames...), outcome: column(outcomeNames...),
		stratum: column("stratum"), group: column("group"), revision: column("revision"),
	}
	return l, l.id >= 0 && l.outcome >= 0
}

// holdsRow reports whether a cell has swallowed the rows below it, as it does
// after a quote that is never closed.
func (l layout) holdsRow(text string) bool {
	_, below, _ := strings.Cut(text, "\n")
	for line := range strings.Lines(below) {
		row := strings.Split(line, string(l.separator))
		if _, isOutcome := parseOutcome(cell(row, l.outcome)); isOutcome && cell(row, l.id) != "" {
			return true
		}
	}
	return false
}
