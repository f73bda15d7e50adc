package otlp

import (
	"cmp"
	"maps"
	"slices"

	"github.com/vitals/vitals/scoring/session"
)

// These bound the work of one delivery, which assembles its whole set again.
const (
	maxSetSpans   = 50_000
	maxSetBytes   = 64 << 20
	maxSetHistory = 8_000_000 // the messages of all its spans, repeats included

	itemBytes = 256 // about what one takes besides its text
)

// A Set holds spans, and each text of theirs once. The zero value is empty.
type Set struct {
	spans    map[spanKey]*span
	contents map[contentKey][]*content
	items    map[item]*item
}

type spanKey struct {
	trace traceID
	id    spanID
}

type spanKind int

// These are stored, so a new one goes at the end.
const (
	otherSpan spanKind = iota // it can only name a conversation or link two spans
	modelSpan
	toolSpan
	agentSpan
)

type span struct {
	outline
	labels        labels
	input, output []*item
	storedIn      string // the name of a part
}

// An outline is what a span has besides text.
type outline struct {
	Trace  traceID        `json:"trace"`
	ID     spanID         `json:"id"`
	Parent spanID         `json:"parent,omitzero"`
	Kind   spanKind       `json:"kind,omitzero"`
	Start  int64          `json:"start"`
	End    int64          `json:"end"`
	Failed bool           `json:"failed,omitzero"`
	Tokens session.Tokens `json:"tokens,omitzero"`
}

type labels struct{ conversation, resourceSession, service, agent, model string }

func (l *labels) all() []*string {
	return []*string{&l.conversation, &l.resourceSession, &l.service, &l.agent, &l.model}
}

func (l *labels) link() string { return cmp.Or(l.conversation, l.resourceSession) }

func (set *Set) add(s *span, input, output []entry) {
	for i, e := range slices.Concat(input, output) {
		e.context = len(input)
		if it := set.item(e); i < len(input) {
			s.input = append(s.input, it)
		} else {
			s.output = append(s.output, it)
		}
	}
	set.put(s)
}

// put keeps the fuller of two spans with one id.
func (set *Set) put(s *span) {
	if set.spans == nil {
		set.spans = map[spanKey]*span{}
	}
	key := spanKey{s.Trace, s.ID}
	if old := set.spans[key]; old != nil {
		if cmp.Or(cmp.Compare(s.End, old.End), cmp.Compare(len(s.input)+len(s.output), len(old.input)+len(old.output))) <= 0 {
			return
		}
		s.storedIn = old.storedIn
	}
	set.spans[key] = s
}

// Merge adds the spans of other to the set.
func (set *Set) Merge(other *Set) {
	moved := make(map[*item]*item, len(other.items))
	for _, it := range other.items {
		moved[it] = set.item(it.asEntry())
	}
	for _, s := range other.spans {
		copied := *s
		copied.input, copied.output = slices.Clone(s.input), slices.Clone(s.output)
		for _, list := range [][]*item{copied.input, copied.output} {
			for i, it := range list {
				list[i] = moved[it]
			}
		}
		set.put(&copied)
	}
}

// Len returns the number of spans.
func (set *Set) Len() int { return len(set.spans) }

// IsTooLarge reports whether the set is past one of its limits.
func (set *Set) IsTooLarge() bool {
	history, size := 0, 0
	for _, s := range set.spans {
		history += len(s.input) + len(s.output)
	}
	for _, it := range set.items {
		size += itemBytes + len(it.substance) + len(it.callID) + len(it.Tool)
	}
	return len(set.spans) > maxSetSpans || history > maxSetHistory || size > maxSetBytes
}

// Links returns a digest of each trace and conversation. Sets that share one
// must be assembled together.
func (set *Set) Links() []string {
	links := map[string]bool{}
	for _, s := range set.spans {
		links[digest(s.Trace.String())] = true
		if id := s.labels.link(); id != "" {
			links[digest(id)] = true
		}
	}
	return slices.Sorted(maps.Keys(links))
}

// inOrder sorts by time. A coarse clock leaves it to the longer history.
func (set *Set) inOrder() []*span {
	return slices.SortedFunc(maps.Values(set.spans), func(a, b *span) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(len(a.input), len(b.input)),
			slices.Compare(a.Trace[:], b.Trace[:]), slices.Compare(a.ID[:], b.ID[:]))
	})
}
