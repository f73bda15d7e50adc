package redact

import (
	"maps"
	"slices"
	"strings"

	"github.com/vitals/vitals/scoring/redact/internal/detect"
	"github.com/vitals/vitals/scoring/redact/internal/repeat"
)

const (
	// A marker can bring a secret to light, by ending the word that the secret
	// was joined to, so what has changed is read again. Real text is settled
	// in the first round; the limit keeps the time linear for the rest.
	maxRounds = 8

	// A shorter secret is a copy only as a word of its own.
	minEmbeddedSize = 16
)

// A redaction holds what is known about the secrets of one session.
type redaction struct {
	ids     []string          // of the session and its parent
	kinds   map[string]string // of the secrets whose copies are looked for
	copies  *repeat.Finder    // of the keys of kinds; nil while there are none
	markers map[string]string // by secret
	taken   map[int]bool      // the numbers of markers that the text came with
	last    int               // the highest number given out
}

// redact replaces the secrets in fields, which belong to the sessions with the given ids.
func (r *rules) redact(fields []field, ids ...string) {
	red := redaction{ids: ids, kinds: map[string]string{}, markers: map[string]string{}, taken: map[int]bool{}}
	spans := make([][]detect.Span, len(fields))
	unread := slices.Repeat([]bool{true}, len(fields))

	for round := 0; round < maxRounds && slices.Contains(unread, true); round++ {
		known := len(red.kinds)
		for i, f := range fields {
			if unread[i] {
				spans[i] = r.find(f.name, *f.text)
				red.learn(*f.text, spans[i])
			}
		}
		learned := len(red.kinds) > known
		if learned {
			red.copies = repeat.NewFinder(maps.Keys(red.kinds))
		}
		for i, f := range fields {
			if unread[i] || learned {
				*f.text, unread[i] = red.replace(*f.text, red.appendCopies(spans[i], *f.text))
			}
		}
	}
}

func (red *redaction) learn(text string, spans []detect.Span) {
	for _, span := range spans {
		found := text[span.Start:span.End]
		switch {
		case span.Kind == detect.Marker:
			n, _ := detect.ParseMarker(found)
			red.taken[n] = true
		case isUUID(found) && slices.Contains(red.ids, found):
			// "session_key=<id>" must not cost the session its identity.
		case span.IsSecret() && (span.Shaped || red.kinds[found] == "") && detect.Distinctive(found):
			red.kinds[found] = span.Kind
		}
	}
}

func isUUID(text string) bool { return len(text) == 36 && strings.Count(text, "-") == 4 }

func (red *redaction) appendCopies(spans []detect.Span, text string) []detect.Span {
	if red.copies == nil {
		return spans
	}
	spans = slices.Clip(spans)
	for start, secret := range red.copies.All(text) {
		end := start + len(secret)
		if len(secret) >= minEmbeddedSize || detect.StartsWord(text, start) && detect.EndsWord(text, end) {
			spans = append(spans, detect.Span{Start: start, End: end, Kind: red.kinds[secret]})
		}
	}
	return spans
}

// replace returns text with a marker for each secret and a note for each blob.
func (red *redaction) replace(text string, spans []detect.Span) (replaced string, changed bool) {
	spans = disjoint(spans)
	if len(spans) == 0 {
		return text, false
	}
	pieces := make([]string, 0, 2*len(spans)+1)
	done := 0
	for _, span := range spans {
		pieces = append(pieces, text[done:span.Start], red.standIn(span.Kind, text[span.Start:span.End]))
		done = span.End
	}
	return strings.Join(append(pieces, text[done:]), ""), true
}

func (red *redaction) standIn(kind, found string) string {
	if kind == detect.Blob {
		return detect.DescribeBlob(found)
	}
	if red.markers[found] == "" {
		for red.last++; red.taken[red.last]; {
			red.last++
		}
		red.markers[found] = detect.FormatMarker(kind, red.last)
	}
	return red.markers[found]
}
