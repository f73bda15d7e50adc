package detect

import "strings"

// A value is a range of text that may be a secret.
type value struct {
	start, end int
	setting    setting
}

// A setting says how sure it is that a value is data, not code or prose.
type setting uint8

const (
	loose     setting = iota // password = x
	ownLine                  // password: x, up to the end of the line
	unquoted                 // PASSWORD=x, --password=x, ?password=x
	delimited                // "x", <password>x</password>
)

const (
	// A value is judged by this many bytes, and then taken whole.
	valueWindow = 128
	maxQuoted   = 4096
)

func (v value) in(text string) string { return text[v.start:v.end] }

// trimmed returns all of text but the space around it.
func trimmed(text string) value {
	start := whitespace.end(text, 0)
	return value{start, start + len(strings.TrimRight(text[start:], " \t\r\n")), delimited}
}

// readValue reads the value at i. Its setting is bare unless it is in quotes.
func readValue(text string, i int, bare setting) value {
	if v, ok := readQuoted(text, i); ok {
		return v
	}
	if start := skipQuote(text, i); start > i { // the text was cut before the closing quote
		i, bare = start, loose
	}
	return value{i, bareEnd(text, i, valueWindow), bare}
}

var typographicQuotes = [...][2]string{{"“", "”"}, {"‘", "’"}, {"„", "“"}, {"«", "»"}, {"「", "」"}}

func readQuoted(text string, i int) (value, bool) {
	for _, pair := range typographicQuotes {
		if byteAt(text, i) == pair[0][0] && strings.HasPrefix(text[i:], pair[0]) {
			start := i + len(pair[0])
			size := strings.Index(clip(text[start:], valueWindow), pair[1])
			return value{start, start + size, delimited}, size >= 0
		}
	}
	if prefix := letters.endWithin(text, i, 1); prefix > i && strings.IndexByte("bru", text[i]) >= 0 {
		i = prefix // Python's b"…"
	}
	quote, at := escapedByte(text, i)
	if !isQuote(quote) {
		return value{}, false
	}
	// Each round of escaping turns n backslashes before a quote into 2n+1.
	depth, start, run := at-i, at+1, 0
	for j := start; j < min(len(text), start+maxQuoted) && text[j] != '\n'; j++ {
		switch {
		case text[j] == '\\':
			run++
			continue
		case text[j] == quote && run%(2*depth+2) == depth:
			return value{start, j - depth, delimited}, true
		case text[j] == quote && run < depth:
			return value{}, false
		}
		run = 0
	}
	return value{}, false
}

var (
	bareBytes     = alphabetOf(alnumChars + "!#$%&()*+,-./:;<=>?@[]^_{|}~")
	trailingBytes = alphabetOf(".,;:)]}>")
)

// bareEnd returns the end of the unquoted value at start, within limit bytes.
func bareEnd(text string, start, limit int) int {
	i := start
	for i < min(len(text), start+limit) && !startsNextField(text, i) {
		if c := text[i]; bareBytes[c] {
			i++
		} else if c >= 0xc3 && c <= 0xdf { // an accented, Greek or Cyrillic letter
			i = min(i+2, len(text))
		} else {
			break
		}
	}
	for i > start && trailingBytes[text[i-1]] {
		i--
	}
	return i
}

// startsNextField reports whether something like "&user=" or "</" stands at i.
func startsNextField(text string, i int) bool {
	switch text[i] {
	case '<':
		return byteAt(text, i+1) == '/'
	case '&', ';', ',':
		end := dotted.endWithin(text, i+1, 32)
		if byteAt(text, end) == ' ' && text[i] == ';' { // ";User Id="
			end = letters.endWithin(text, end+1, 16)
		}
		return end > i+1 && (byteAt(text, end) == '=' || byteAt(text, end) == ':')
	}
	return false
}

// whole extends a bare value that the window cut short.
func (v value) whole(text string) value {
	if v.setting != delimited {
		v.end = max(v.end, bareEnd(text, v.start, len(text)))
	}
	return v
}
