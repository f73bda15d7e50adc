package detect

import "strings"

// Text is matched as it stands, never decoded, so these functions see through
// JSON escapes of any usual depth, colour codes and percent-encoding.

const (
	maxBackslashes = 15 // a quote, escaped four times
	maxColourSize  = 24
	maxPadding     = 64
)

var colourParameters = alphabetOf(digitChars + ";")

// StartsWord reports whether a word can start at offset i of text.
func StartsWord(text string, i int) bool {
	return !alnum[byteAt(text, i-1)] || followsEscape(text, i)
}

// EndsWord reports whether a word can end at offset i of text.
func EndsWord(text string, i int) bool { return !identifier[byteAt(text, i)] }

// followsEscape reports whether text[:i] ends in an escape or a colour code.
func followsEscape(text string, i int) bool {
	switch c := byteAt(text, i-1); {
	case byteAt(text, i-2) == '\\':
		return strings.IndexByte("nrtbf", c) >= 0
	case c == 'm' || c == 'K':
		j := i - 2
		for j > i-maxColourSize && colourParameters[byteAt(text, j)] {
			j--
		}
		return byteAt(text, j) == '['
	case hex[c]:
		return byteAt(text, i-3) == '%' && digits[text[i-2]] ||
			byteAt(text, i-6) == '\\' && text[i-5] == 'u'
	}
	return false
}

// escapedByte returns the byte that follows the backslashes at i, if there
// are any, and its offset.
func escapedByte(text string, i int) (c byte, at int) {
	at = backslashes.endWithin(text, i, maxBackslashes)
	return byteAt(text, at), at
}

// skipColour returns the end of the colour code at i, or i.
func skipColour(text string, i int) int {
	c, at := escapedByte(text, i)
	switch {
	case c == 0x1b:
		at++
	case at > i:
		at += len(prefixIn(text[at:], "u001b", "x1b", "033", "e"))
	default:
		return i
	}
	if byteAt(text, at) != '[' {
		return i
	}
	at = colourParameters.endWithin(text, at+1, maxColourSize)
	if c := byteAt(text, at); c != 'm' && c != 'K' {
		return i
	}
	return at + 1
}

// skipPadding skips blanks, escaped tabs and colour codes.
func skipPadding(text string, i int) int {
	for limit := min(len(text), i+maxPadding); i < limit; {
		if blanks[text[i]] {
			i++
		} else if c, at := escapedByte(text, i); c == 't' && at > i {
			i = at + 1
		} else if end := skipColour(text, i); end > i {
			i = end
		} else {
			break
		}
	}
	return i
}

// skipNewline returns the end of the line break at i, plain or escaped, or i.
func skipNewline(text string, i int) int {
	for _, part := range [...]struct{ plain, escaped byte }{{'\r', 'r'}, {'\n', 'n'}} {
		if c, at := escapedByte(text, i); at == i && c == part.plain || at > i && c == part.escaped {
			i = at + 1
		}
	}
	return i
}

// skipQuote returns the end of the quote at i, plain or escaped, or i.
func skipQuote(text string, i int) int {
	if c, at := escapedByte(text, i); isQuote(c) {
		return at + 1
	}
	return i
}

func isQuote(c byte) bool { return c == '"' || c == '\'' || c == '`' }

// endsLine reports whether at most a comment follows i on its line. A double
// quote counts, since it ends the last line of escaped text.
func endsLine(text string, i int) bool {
	next := skipPadding(text, i)
	c, _ := escapedByte(text, i)
	return next == len(text) || text[next] == '#' || skipNewline(text, next) > next || c == '"'
}

func followsBackslash(text string, i int) bool { return byteAt(text, i-1) == '\\' }
