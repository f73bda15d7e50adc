package otlp

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"hash/maphash"
	"slices"
	"strings"

	"github.com/vitals/vitals/scoring/redact"
	"github.com/vitals/vitals/scoring/session"
)

const (
	maxRequestSpans = 20_000  // the Collector's batches have 8,192
	maxRequestTexts = 100_000 // different ones
	maxRequestItems = 500_000 // each trace counts its history again
	maxValueDepth   = 32
	maxLabelBytes   = 200 // PostgreSQL can't index a long text
)

// ErrTooManySpans says that a request is well formed, but past the limit.
var ErrTooManySpans = fmt.Errorf("more than the limit of %d spans of agents or %d different messages in one request; send smaller batches",
	maxRequestSpans, maxRequestTexts)

// A Request holds those spans of one export that concern an agent.
type Request struct {
	spans   []*rawSpan
	invalid int
}

type (
	traceID [16]byte
	spanID  [8]byte
)

func (id traceID) String() string { return hex.EncodeToString(id[:]) }

// A rawSpan is what either encoding gives, before any convention is applied.
type rawSpan struct {
	trace, id, parent []byte
	name              string
	start, end        int64 // Unix nanoseconds
	failed            bool
	status            string
	attributes        attributes
	incomplete        bool // the SDK had more attributes than it may keep
	events            []rawEvent
	resource          attributes
}

type rawEvent struct {
	name       string
	attributes attributes
}

func isOfInterest(event string) bool {
	return event == "exception" || strings.HasPrefix(event, "gen_ai.")
}

// concernsAgent is false for most spans of a service: HTTP, databases, queues.
func (r *rawSpan) concernsAgent() bool {
	for key := range r.attributes {
		if strings.HasPrefix(key, "gen_ai.") || strings.HasPrefix(key, "llm.") || key == openInferenceKind {
			return true
		}
	}
	return r.attributes.first(conversationKeys...) != ""
}

func (r *Request) add(raw *rawSpan) {
	isID := func(id []byte, size int) bool { return len(id) == size && slices.Max(id) > 0 }
	switch {
	case !isID(raw.trace, len(traceID{})) || !isID(raw.id, len(spanID{})):
		r.invalid++
	case raw.concernsAgent():
		r.spans = append(r.spans, raw)
	}
}

// A Delivery is a request after redaction.
type Delivery struct {
	// Sets has a set for each trace and conversation, with related ones side by side.
	Sets []*Set
	// Invalid counts the spans with no proper ids or with too many messages.
	Invalid int
	// Textless counts the model calls, if none of them carries its messages.
	Textless int
}

// Redact redacts each span on its own, so that the outcome doesn't depend on
// how the spans were batched.
func (r *Request) Redact(redactor *redact.Redactor) (Delivery, error) {
	type group struct {
		trace        traceID
		conversation string
	}
	d := Delivery{Invalid: r.invalid}
	sets, named := map[group]*Set{}, map[traceID]string{}
	var groups []group
	items, anyText, texts := 0, false, textCounter{maphash.MakeSeed(), map[uint64]bool{}}
	for _, raw := range r.spans {
		s, input, output, ok := interpret(raw)
		if texts.add(input, output) > maxRequestTexts {
			return Delivery{}, ErrTooManySpans
		}
		if !ok || items > maxRequestItems {
			d.Invalid++
			continue
		}
		if s.Kind == modelSpan {
			d.Textless, anyText = d.Textless+1, anyText || len(input) > 0
		}
		if err := redactEntries(redactor, s.labels.conversation, input, output); err != nil {
			return Delivery{}, err
		}
		s.labels.redact(redactor)

		g := group{s.Trace, s.labels.link()}
		if sets[g] == nil {
			sets[g], groups = new(Set), append(groups, g)
		}
		items -= len(sets[g].items)
		sets[g].add(s, input, output)
		items += len(sets[g].items)
		named[g.trace] = cmp.Or(named[g.trace], g.conversation)
	}
	if anyText { // the others are likely a framework's spans around the same calls
		d.Textless = 0
	}
	slices.SortStableFunc(groups, func(a, b group) int {
		return cmp.Or(cmp.Compare(named[a.trace], named[b.trace]), slices.Compare(a.trace[:], b.trace[:]))
	})
	for _, g := range groups {
		d.Sets = append(d.Sets, sets[g])
	}
	return d, nil
}

// A textCounter tells a flood of messages, each of which would take a kilobyte
// of memory, from a history that is only repeated.
type textCounter struct {
	seed maphash.Seed
	seen map[uint64]bool
}

func (c textCounter) add(lists ...[]entry) (different int) {
	for _, list := range lists {
		for i := range list {
			c.seen[maphash.Comparable(c.seed, [2]string{list[i].CallID, substance(&list[i].Event)})] = true
		}
	}
	return len(c.seen)
}

func redactEntries(redactor *redact.Redactor, id string, input, output []entry) error {
	whole := session.Session{ID: id, Events: make([]session.Event, 0, len(input)+len(output))}
	for _, list := range [][]entry{input, output} {
		for i := range list {
			whole.Events = append(whole.Events, list[i].Event)
		}
	}
	redacted, err := redactor.Session(&whole)
	if err != nil {
		return err
	}
	events := redacted.Content().Events
	for _, list := range [][]entry{input, output} {
		for i := range list {
			list[i].Event, events = events[0], events[1:]
		}
	}
	return nil
}

func (l *labels) redact(redactor *redact.Redactor) {
	// One marker for every id would put all their conversations into one.
	for _, id := range []*string{&l.conversation, &l.resourceSession} {
		if redactor.Text(*id) != *id {
			*id = digest(*id)
		}
	}
	for _, label := range l.all() {
		*label = redactor.Text(*label)
	}
}

// short returns a label as it is, or a digest of one that is too long.
func short(label string) string {
	if len(label) > maxLabelBytes {
		return digest(label)
	}
	return label
}

func digest(parts ...string) string {
	return fmt.Sprintf("%.12x", sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}
