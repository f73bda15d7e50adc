package store

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"hash/crc32"
	"strings"

	"github.com/vitals/vitals/scoring/session"
)

// A lineage tells a session that went on from an unrelated one with the same
// id. Home-made agents reuse ids, and logs get copied, moved and rewritten.
type lineage struct {
	revision string
	origin   string // the log and the session's place in it; empty for a stream
	rules    string // the versions of the readers and the redactor
	opening  string // the first request
	started  int64
	model    string
	outline  []byte // a checksum of each event
	skeleton []byte // the same without the texts, which other rules would change
}

// spanOrigin begins the origin of a session that was assembled from stored spans.
const spanOrigin = "spans:"

func (l *lineage) fields() []any {
	return []any{&l.revision, &l.started, &l.model, &l.origin, &l.rules, &l.opening, &l.outline, &l.skeleton}
}

func outlineOf(s *session.Session) (outline, skeleton []byte) {
	const sampled = 256 // bytes of an event's text; its length stands for the rest
	outline, skeleton = make([]byte, 0, 4*len(s.Events)), make([]byte, 0, 4*len(s.Events))
	var sample []byte
	for i := range s.Events {
		e := &s.Events[i]
		sample = append(append(sample[:0], e.ID...), e.Kind...)
		skeleton = binary.BigEndian.AppendUint32(skeleton, crc32.ChecksumIEEE(sample))
		sample = append(sample, e.Text[:min(len(e.Text), sampled)]...)
		sample = binary.AppendUvarint(sample, uint64(len(e.Text)))
		outline = binary.BigEndian.AppendUint32(outline, crc32.ChecksumIEEE(sample))
	}
	return outline, skeleton
}

// partialOpening begins the opening of a partial record.
const partialOpening = "partial:"

func openingOf(s *session.Session) (opening string) {
	if s.Partial {
		opening = partialOpening
	}
	if request := s.FirstRequest(); request != nil {
		opening += digest(request.Text)
	}
	return opening
}

func (l *lineage) isPartial() bool { return strings.HasPrefix(l.opening, partialOpening) }

// A relation says what an incoming session is to a stored one with its id.
// Where several are stored, the greatest relation counts.
type relation int

const (
	unrelated relation = iota
	older              // a copy from before the session went on
	rewritten          // the agent changed its past, as a retry does
	continued
	same
)

func (in lineage) relationTo(stored lineage) relation {
	sameOrigin := in.origin != "" && in.origin == stored.origin
	sameStart := in.started != 0 && in.started == stored.started
	otherStart := in.started != 0 && stored.started != 0 && !sameStart
	// A batch of trials can start within one second, but hardly within a millisecond.
	sameInstant := sameStart && in.started%1000 != 0
	sameOpening := in.opening == stored.opening
	// Two models can open a task with the same words.
	comparable := sameOrigin || sameStart || in.model == stored.model || in.model == "" || stored.model == ""
	if in.rules != stored.rules {
		in.outline, stored.outline = in.skeleton, stored.skeleton
	}

	bothOfSpans := strings.HasPrefix(in.origin, spanOrigin) && strings.HasPrefix(stored.origin, spanOrigin)
	switch {
	case bothOfSpans && !sameOrigin:
		return unrelated
	case in.revision == stored.revision && (sameStart || !bothOfSpans):
		return same
	case in.isPartial() && !stored.isPartial():
		return older
	case stored.isPartial() && !in.isPartial():
		return rewritten
	case bothOfSpans: // it is made of all the spans so far, and a late one can change any part
		return rewritten
	case comparable && bytes.HasPrefix(in.outline, stored.outline):
		return continued
	case comparable && bytes.HasPrefix(stored.outline, in.outline):
		return older
	case sameOrigin && (sameStart || sameOpening && !otherStart):
		return rewritten
	case sameOpening && sameInstant && in.model == stored.model: // two renderings, such as a database and its export
		if len(in.outline) > len(stored.outline) {
			return rewritten
		}
		return older
	}
	return unrelated
}

func digest(parts ...string) string {
	sum := sha256.New()
	for _, part := range parts {
		fmt.Fprintf(sum, "%d:%s", len(part), part)
	}
	return hex.EncodeToString(sum.Sum(nil)[:8])
}
