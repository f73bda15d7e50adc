package hermes

import (
	"cmp"
	"slices"

	"github.com/vitals/vitals/pipeline/formats/internal/timeline"
	"github.com/vitals/vitals/scoring/session"
)

// assemble returns the session of a chain's records, or nil if nothing
// happened in them.
func assemble(records []*record, parentID string) *session.Session {
	if len(records) == 0 {
		return nil
	}
	entries := entriesOf(records)
	if len(entries) == 0 {
		return nil
	}
	first := records[0]
	if first.Origin.branchedFrom != "" {
		markInherited(entries, first.Started.At)
	}
	// One record of live rows has no originals, so nothing in it is there twice.
	if len(records) > 1 || slices.ContainsFunc(first.Messages, func(m message) bool { return m.compacted }) {
		markCopies(entries)
	}

	b := timeline.New(name)
	b.ID, b.ParentID = first.ID, parentID
	b.Started, b.Ended = first.Started.At, first.lastUpdated
	b.Tokens, b.CostUSD = totalTokens(records), totalCost(records)
	for _, r := range records {
		b.Title, b.Dir, b.Model = cmp.Or(b.Title, r.Title), cmp.Or(b.Dir, r.Dir), cmp.Or(b.Model, r.Model)
	}

	// Hermes sets the prompt late, as in a branch. An event that came only then
	// would move all the others, and so change their ids.
	b.Add(session.Event{Kind: session.Injected, Purpose: session.SystemPrompt, Time: b.Started, Text: first.SystemPrompt})
	for i := range entries {
		entries[i].addTo(b)
	}
	if parentID != "" || first.Source == "subagent" {
		markDelegated(b.Events)
	}
	s := b.Finish()
	linkProcesses(s.Events) // only now does every call have an id of its own
	return s
}

func (e *entry) addTo(b *timeline.Builder) {
	if e.isCopy {
		return
	}
	if e.damaged {
		b.BadLines++
	}
	if e.key.role == "assistant" && !e.inherited {
		b.AnsweredBy(e.record.Model)
	}
	for _, event := range e.events {
		event.Time, event.Inherited = e.Time.At, e.inherited
		b.Add(event)
	}
}

// markDelegated turns a subagent's prompts into tasks: its parent wrote them.
func markDelegated(events []session.Event) {
	for i := range events {
		if e := &events[i]; e.Kind == session.Human {
			e.Kind, e.Purpose = session.Injected, session.Task
		}
	}
}
