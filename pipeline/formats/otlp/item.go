package otlp

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/vitals/vitals/scoring/redact"
	"github.com/vitals/vitals/scoring/session"
)

// An entry is an event on its way into a set.
type entry struct {
	session.Event
	// check is taken before redaction, to know a text again however it was
	// redacted. It is too short to confirm a secret.
	check uint16
	// context is the length of the history that the text was redacted with.
	context int
}

func (l events) entries() []entry {
	entries := make([]entry, len(l))
	for i := range l {
		entries[i] = entry{Event: l[i], check: uint16(crc32.ChecksumIEEE([]byte(strings.TrimSpace(substance(&l[i])))))}
	}
	return entries
}

// substance is all that an event says, as one text.
func substance(e *session.Event) string {
	if len(e.Args) == 0 && len(e.Attachments) == 0 && e.ExitCode == nil {
		return e.Text
	}
	pieces := []string{e.Text, fmt.Sprint(e.Attachments)}
	if e.ExitCode != nil {
		pieces = append(pieces, fmt.Sprint(*e.ExitCode))
	}
	// A framework can send a call back with its arguments in another order.
	for _, arg := range slices.SortedFunc(slices.Values(e.Args), func(a, b session.Arg) int { return cmp.Compare(a.Name, b.Name) }) {
		pieces = append(pieces, arg.Name, arg.Value)
	}
	return strings.Join(pieces, "\x00")
}

// An item is one event of a span. Spans that repeat it share it.
type item struct {
	*content
	callID    string
	outcome   session.Outcome
	truncated bool
}

func (it *item) event() session.Event {
	e := it.Event
	e.CallID, e.Outcome, e.Truncated = it.callID, it.outcome, it.truncated
	return e
}

func (it *item) asEntry() entry { return entry{it.event(), it.check, it.context} }

// A content is the text of any number of items.
type content struct {
	entry
	substance string
}

type contentKey struct {
	kind    session.Kind
	purpose session.Purpose
	tool    string
	check   uint16
}

func (e *entry) key() contentKey { return contentKey{e.Kind, e.Purpose, e.Tool, e.check} }

func (set *Set) item(e entry) *item {
	if set.items == nil {
		set.items, set.contents = map[item]*item{}, map[contentKey][]*content{}
	}
	it := item{set.content(e), e.CallID, e.Outcome, e.Truncated}
	if set.items[it] == nil {
		set.items[it] = &it
	}
	return set.items[it]
}

// content keeps the best redaction of each text. A bare copy of a secret is
// only known by the history around it, so a later span can bring a better one.
func (set *Set) content(e entry) *content {
	const maxCompared = 32 // texts share a check by chance, and many only by design
	fresh := &content{e, substance(&e.Event)}
	alike := set.contents[e.key()]
	for _, c := range alike[:min(len(alike), maxCompared)] {
		if c.substance == fresh.substance || differInMarkers(c.substance, fresh.substance) {
			if fresh.isBetterThan(c) {
				*c = *fresh
			}
			return c
		}
	}
	set.contents[e.key()] = append(alike, fresh)
	return fresh
}

func (c *content) isBetterThan(other *content) bool {
	markers := 0
	if c.substance != other.substance {
		markers = cmp.Compare(redact.Count(c.substance), redact.Count(other.substance))
	}
	byName := func(a, b session.Arg) int { return cmp.Compare(a.Name, b.Name) }
	return cmp.Or(markers, cmp.Compare(c.context, other.context),
		cmp.Compare(c.substance, other.substance), slices.CompareFunc(c.Args, other.Args, byName)) > 0
}

// differInMarkers reports whether two texts with one check are two redactions
// of the same. What stands around their markers must agree, and be enough to tell.
func differInMarkers(a, b string) bool {
	const opening, enough = "[REDACTED:", 32
	head, tail := min(len(a), len(b)), min(len(a), len(b))
	marked := false
	for _, text := range []string{a, b} {
		if first := strings.Index(text, opening); first >= 0 {
			_, after, _ := strings.Cut(text[strings.LastIndex(text, opening):], "]")
			head, tail, marked = min(head, first), min(tail, len(after)), true
		}
	}
	return marked && a[:head] == b[:head] && a[len(a)-tail:] == b[len(b)-tail:] &&
		(head+tail >= enough || len(strings.Fields(a)) == len(strings.Fields(b)))
}
