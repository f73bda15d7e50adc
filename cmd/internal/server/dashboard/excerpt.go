package dashboard

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/vitals/vitals/cmd/internal/terminal"
)

// A span is a piece of an event's text. The template does the marking up, so
// no text of a log is ever taken for HTML.
type span struct {
	Text string
	// IsQuoted marks a finding's evidence, and IsGap stands for what was left out.
	IsQuoted, IsGap bool
}

// excerpt returns up to about limit bytes of text with the quotes marked: its start
// and its end, or else what surrounds the first quote.
func excerpt(text string, quotes []string, limit int) (spans []span, isCut bool) {
	if len(text) <= limit {
		return marked(text, quotes), false
	}
	gap := span{Text: "\n[…]\n", IsGap: true}
	for _, quote := range quotes {
		if at := strings.Index(text, quote); at > limit/4 {
			from := at - limit/4
			spans = append([]span{gap}, marked(cut(text, from, from+limit), quotes)...)
			if from+limit < len(text) {
				spans = append(spans, gap)
			}
			return spans, true
		}
	}
	head, tail := cut(text, 0, limit*3/4), cut(text, len(text)-limit/4, len(text))
	return slices.Concat(marked(head, quotes), []span{gap}, marked(tail, quotes)), true
}

// cut splits no character.
func cut(text string, from, to int) string {
	whole := func(at int) int {
		for at < len(text) && !utf8.RuneStart(text[at]) {
			at++
		}
		return min(at, len(text))
	}
	return text[whole(from):whole(to)]
}

// marked marks the first place of each quote.
func marked(text string, quotes []string) (spans []span) {
	type place struct{ from, to int }
	var places []place
	for _, quote := range quotes {
		if at := strings.Index(text, quote); at >= 0 && quote != "" {
			places = append(places, place{at, at + len(quote)})
		}
	}
	slices.SortFunc(places, func(a, b place) int { return cmp.Compare(a.from, b.from) })
	done := 0
	take := func(to int, isQuoted bool) {
		if to > done {
			spans, done = append(spans, span{Text: readable(text[done:to]), IsQuoted: isQuoted}), to
		}
	}
	for _, p := range places {
		take(p.from, false)
		take(p.to, true)
	}
	take(len(text), false)
	return spans
}

// readable drops colour codes and the characters that reorder text. It keeps tabs.
func readable(text string) string {
	parts := strings.Split(text, "\t")
	for i := range parts {
		parts[i] = terminal.Clean(parts[i])
	}
	return strings.Join(parts, "\t")
}
