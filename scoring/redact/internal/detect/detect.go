// Package detect finds the secrets in one text.
//
// A single pass looks for keywords, and a matcher runs only where its keyword
// stands. A matcher either reads a bounded window or settles all that it has
// read, so the time is linear in the text, whatever the text is.
package detect

// A Span is a range of bytes that holds a secret. Spans may overlap.
type Span struct {
	Start, End int
	// Kind names the secret in its marker, or is Marker or Blob.
	Kind string
	// Shaped says that the secret was known by its own shape, so its Kind is
	// more exact than one taken from a label.
	Shaped bool
}

// The kinds of span that hold no secret.
const (
	Marker = "<marker>" // left by an earlier redaction
	Blob   = "<blob>"   // a data URL in base64
)

// IsSecret reports whether the span is neither a marker nor a blob.
func (s Span) IsSecret() bool { return s.Kind != Marker && s.Kind != Blob }

// Secrets returns the secrets, markers and blobs in text, in no set order. If
// name is set, the whole text is also judged as the value of that name.
// Nothing is allocated where nothing is found.
func Secrets(name, text string) []Span {
	s := scanner{text: text}
	if name != "" {
		if label := labelOf(name); label.grade != harmless {
			s.assigned(label, trimmed(text))
		}
	}
	s.run()
	return s.found
}

// A family is a group of keywords that share a matcher.
type family uint8

const (
	markers family = iota
	blobs
	vendorKeys
	discordTokens
	jwts
	keyHeaders
	keyFooters
	urls
	dsns
	labels
	bearers
	commands
	pipes
	pgpassLines
	sqlUsers
	sentences
	families // their number
)

type scanner struct {
	text  string
	found []Span
	// settled is, for each family, the offset before which it has nothing
	// more to find.
	settled [families]int
}

func (s *scanner) run() {
	text := s.text
	for i := index.next(text, 0); i >= 0; i = index.next(text, i+1) {
		for _, k := range index.candidates(text, i) {
			if at := i - k.anchor; at >= s.settled[k.family] && k.standsAt(text, at) {
				s.match(k, at)
			}
		}
	}
}

// match is a switch because a call through a func value would move the
// scanner to the heap.
func (s *scanner) match(k *keyword, at int) {
	end := at + len(k.text)
	switch k.family {
	case markers:
		s.marker(at)
	case blobs:
		s.blob(at, end)
	case vendorKeys:
		s.vendorKey(k.vendor, at, end)
	case discordTokens:
		s.discordToken(at)
	case jwts:
		s.jwt(at)
	case keyHeaders:
		s.keyFromHeader(at, end)
	case keyFooters:
		s.keyFromFooter(at, end)
	case urls:
		s.urlPassword(end)
	case dsns:
		s.dsnPassword(at)
	case labels:
		s.labelled(at, end)
	case bearers:
		s.bearer(at, end)
	case commands:
		s.command(k.program, at, end)
	case pipes:
		s.piped(at, end)
	case pgpassLines:
		s.pgpass(at)
	case sqlUsers:
		s.sqlPassword(end)
	case sentences:
		s.sentence(passwordLabel, end)
	}
}

// addShaped records a secret that f knew by its shape.
func (s *scanner) addShaped(f family, kind string, start, end int) {
	s.found = append(s.found, Span{Start: start, End: end, Kind: kind, Shaped: true})
	s.settle(f, end)
}

// addValue records a secret that was known by what stands next to it.
func (s *scanner) addValue(kind string, v value) {
	s.found = append(s.found, Span{Start: v.start, End: v.end, Kind: kind})
	for _, f := range [...]family{labels, bearers, sentences} {
		s.settle(f, v.end)
	}
}

// addOpaque records a span inside which no matcher may look.
func (s *scanner) addOpaque(kind string, start, end int) {
	s.found = append(s.found, Span{Start: start, End: end, Kind: kind})
	for f := range families {
		s.settle(f, end)
	}
}

func (s *scanner) settle(f family, end int) {
	s.settled[f] = max(s.settled[f], end)
}
