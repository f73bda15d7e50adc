// Package timeline assembles a session from the events that a reader finds,
// and fills in what formats leave out: ids, the pairing of calls, the model.
package timeline

import (
	"cmp"
	"strings"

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
	b.Events = append(b.Events, e)
	return len(b.Events) - 1
}

// AddSystem appends a message of the system role: the system prompt at the
// start, and a notice after it.
func (b *Builder) AddSystem(text string) {
	injected := session.Event{Kind: session.Injected, Text: text}
	if len(b.Events) == 0 || b.Events[len(b.Events)-1].Purpose == session.SystemPrompt {
		injected.Purpose = session.SystemPrompt
	}
	b.Add(injected)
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

// AddCost adds to the session's cost. It ignores nil.
func (b *Builder) AddCost(usd *float64) {
	if usd != nil {
		b.CostUSD = new(*usd + *cmp.Or(b.CostUSD, new(0.0)))
	}
}

// Finish returns the session, or nil if it has no events.
func (b *Builder) Finish() *session.Session {
	if len(b.Events) == 0 {
		return nil
	}
	b.dropNUL()
	b.nameEvents()
	b.pairCalls()
	b.spanTimes()
	if b.ID == "" {
		b.ID = b.idFromOpening()
	}
	return &b.Session
}

// dropNUL covers every string, because PostgreSQL refuses the byte.
func (b *Builder) dropNUL() {
	drop := func(texts ...*string) {
		for _, text := range texts {
			*text = strings.ReplaceAll(*text, "\x00", "")
		}
	}
	drop(&b.Agent, &b.ID, &b.ParentID, &b.Model, &b.Dir, &b.Title)
	for i := range b.Events {
		e := &b.Events[i]
		drop(&e.ID, &e.Text, &e.Tool, &e.CallID, &e.Resumes)
		for j := range e.Args {
			drop(&e.Args[j].Name, &e.Args[j].Value)
		}
		for j := range e.Attachments {
			drop(&e.Attachments[j].Type)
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
