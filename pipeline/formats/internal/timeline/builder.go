// Package timeline assembles a session from the events that a reader finds,
// and fills in what formats leave out: ids, the pairing of calls, the model.
package timeline

import (
	"crypto/sha256"
	"fmt"
	"hash/crc32"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/vitals/vitals/scoring/session"
)

// A Builder collects one session. Readers set its metadata directly.
type Builder struct {
	session.Session

	answers map[string]int // by model
}

// New returns a builder for a session of the named agent.
func New(agent string) *Builder {
	return &Builder{Session: session.Session{Agent: agent}, answers: map[string]int{}}
}

// Add appends an event and returns its index. Leave its ID empty unless the
// host has one that never changes.
func (b *Builder) Add(e session.Event) int {
	e.Text = strings.ReplaceAll(e.Text, "\x00", "")
	b.Events = append(b.Events, e)
	return len(b.Events) - 1
}

// AnsweredBy records that model gave one answer.
func (b *Builder) AnsweredBy(model string) {
	if model == "" {
		return
	}
	b.answers[model]++
	if b.answers[model] > b.answers[b.Model] {
		b.Model = model
	}
}

// Finish returns the session, or nil if it has no events.
func (b *Builder) Finish() *session.Session {
	if len(b.Events) == 0 {
		return nil
	}
	b.nameEvents()
	b.pairCalls()
	b.spanTimes()
	if b.ID == "" {
		b.ID = b.idFromOpening()
	}
	return &b.Session
}

func (b *Builder) nameEvents() {
	seen := make(map[string]int, len(b.Events))
	for i := range b.Events {
		e := &b.Events[i]
		if e.ID == "" {
			e.ID = fmt.Sprintf("e%d-%04x", i+1, contentCheck(e))
			continue
		}
		// One row of the host can hold several events.
		if seen[e.ID]++; seen[e.ID] > 1 {
			e.ID += "." + strconv.Itoa(seen[e.ID])
		}
	}
}

// contentCheck tells apart two events that had the same place in a rewritten
// log. It is taken before redaction, so it is too short to confirm a secret.
func contentCheck(e *session.Event) uint16 {
	add := func(sum uint32, text string) uint32 {
		return crc32.Update(sum, crc32.IEEETable, unsafe.Slice(unsafe.StringData(text), len(text)))
	}
	sum := add(add(0, e.Tool), e.Text)
	for _, arg := range e.Args {
		sum = add(sum, arg.Value)
	}
	return uint16(sum)
}

// pairCalls gives ids to calls that have none. A result with none answers the
// oldest open call of the latest batch.
func (b *Builder) pairCalls() {
	var open []string
	for i := range b.Events {
		switch e := &b.Events[i]; {
		case e.Kind == session.ToolCall:
			if e.CallID == "" {
				e.CallID = e.ID
			}
			if i == 0 || b.Events[i-1].Kind != session.ToolCall {
				open = nil
			}
			open = append(open, e.CallID)
		case e.Kind != session.ToolResult || len(open) == 0:
		case e.CallID == "" || e.CallID == open[0]:
			e.CallID, open = open[0], open[1:]
		}
	}
}

func (b *Builder) spanTimes() {
	for i := range b.Events {
		at := b.Events[i].Time
		if at.IsZero() || b.Events[i].Inherited {
			continue
		}
		if b.Started.IsZero() {
			b.Started = at
		}
		if at.After(b.Ended) {
			b.Ended = at
		}
	}
	if b.Ended.Before(b.Started) {
		b.Ended = b.Started
	}
}

// idFromOpening names a session by its events up to the agent's first reply
// to a request, so that the id survives appending, copying and compressing.
func (b *Builder) idFromOpening() string {
	sum := sha256.New()
	asked := false
	for i := range b.Events {
		e := &b.Events[i]
		fmt.Fprintln(sum, e.ID, len(e.Text))
		if asked && slices.Contains([]session.Kind{session.Assistant, session.ToolCall}, e.Kind) {
			break
		}
		asked = asked || e.IsRequest()
	}
	return fmt.Sprintf("%x", sum.Sum(nil)[:8])
}
