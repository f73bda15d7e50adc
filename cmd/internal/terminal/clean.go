package terminal

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Clean makes text safe to print. It keeps line breaks, and drops escape
// sequences and the characters that reorder text.
func Clean(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n':
			return r
		case r == '\t':
			return ' '
		case steersTerminal(r):
			return -1
		}
		return r
	}, colourCodes.ReplaceAllString(strings.ToValidUTF8(text, "\ufffd"), ""))
}

// Other sequences lose their escape character and stay visible, so that
// nothing can hide in one.
var colourCodes = regexp.MustCompile(`\x1b\[[0-9;?]*[A-Za-z]`)

// OneLine is Clean for a table's cell.
func OneLine(text string) string { return strings.Join(strings.Fields(Clean(text)), " ") }

// CleanJSON escapes the control characters that JSON lets through, such as the
// one-character form of ESC [. The value stays the same.
func CleanJSON(line []byte) []byte {
	if !bytes.ContainsFunc(line, steersTerminal) {
		return line
	}
	var escaped []byte
	for _, r := range string(line) {
		if steersTerminal(r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, r)
		} else {
			escaped = utf8.AppendRune(escaped, r)
		}
	}
	return escaped
}

func steersTerminal(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, r)
}
