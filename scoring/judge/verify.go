package judge

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/vitals/vitals/scoring/verdict"
)

const (
	// A shorter quote occurs anywhere by chance, unless it is a whole message.
	minQuoteRunes = 4
	maxQuoteBytes = 300
)

// A folded text has one space for any white space, and no capitals or curly
// quotes, which models change when they copy.
type folded struct {
	text string
	// origin has the offset in the original of each byte of text, and of its end.
	origin []int
}

func fold(original string) folded {
	var text []byte
	var origin []int
	for at, r := range defuse(original) {
		switch {
		case unicode.IsSpace(r) && (len(text) == 0 || text[len(text)-1] == ' '):
			continue
		case unicode.IsSpace(r):
			r = ' '
		case r == '‘' || r == '’':
			r = '\''
		case r == '“' || r == '”':
			r = '"'
		}
		for text = utf8.AppendRune(text, unicode.ToLower(r)); len(origin) < len(text); {
			origin = append(origin, at)
		}
	}
	return folded{strings.TrimRight(string(text), " "), append(origin, len(original))}
}

// verify finds a quote in what was sent, in the event that the judge named or
// else in any other. It returns the event's own spelling of it.
func (r *Request) verify(label, quote string) (verdict.Quote, bool) {
	whole := fold(quote).text
	// A model adds quotation marks, or dots where it stopped copying.
	for _, wanted := range []string{whole, strings.Trim(whole, `"'.… `+"`")} {
		for _, onlyNamed := range []bool{true, false} {
			for _, b := range r.blocks {
				if wanted == "" || onlyNamed != (b.label == label) {
					continue
				}
				if text := b.find(wanted); text != "" {
					return verdict.Quote{EventID: b.eventID, Text: strings.Clone(text[:boundary(text, maxQuoteBytes)])}, true
				}
			}
		}
	}
	return verdict.Quote{}, false
}

// find returns the longest run of the event's own text that wanted covers. A
// quote may take in our header and notes, but they alone prove nothing.
func (b *block) find(wanted string) string {
	whole := fold("[" + b.label + "] " + b.header).text
	starts, parts := make([]int, len(b.parts)), make([]folded, len(b.parts))
	for i, p := range b.parts {
		parts[i] = fold(p.text)
		starts[i], whole = len(whole)+1, whole+" "+parts[i].text
	}

	for from := 0; ; {
		at := strings.Index(whole[from:], wanted)
		if at < 0 {
			return ""
		}
		at += from
		best := ""
		for i, p := range b.parts {
			begin, end := max(at-starts[i], 0), min(at+len(wanted)-starts[i], len(parts[i].text))
			if !p.isQuotable || begin >= end {
				continue
			}
			text := strings.TrimSpace(p.text[parts[i].origin[begin]:parts[i].origin[end]])
			if len(text) > len(best) && (utf8.RuneCountInString(text) >= minQuoteRunes || text == p.text) {
				best = text
			}
		}
		if best != "" || at > len(b.label)+len(b.header)+3 && len(wanted) < minQuoteRunes {
			return best
		}
		from = at + 1
	}
}
