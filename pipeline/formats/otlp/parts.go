package otlp

import (
	"cmp"
	"encoding/hex"
	"slices"

	"github.com/vitals/vitals/scoring/session"
)

// A Part is the spans of one session.
type Part struct {
	// Name is a digest that stays the same while the session grows.
	Name string
	// Session is nil for the one part that holds the spans of no session yet.
	Session *session.Session
	// Formerly names the parts that its spans were unpacked from.
	Formerly []string

	spans []*placed
}

// Parts assembles the sessions, oldest first. It leaves out the parts with
// forgotten names, and those of their subagents.
func (set *Set) Parts(forgotten map[string]bool) []*Part {
	var addresses []address
	spansAt := map[address][]*placed{}
	for _, p := range set.place() {
		// With any part forgotten, a trace without a name has lost the span that gave it one.
		if len(forgotten) > 0 && (!p.named || forgotten[p.address.name()] || forgotten[p.address.main().name()]) {
			continue
		}
		if spansAt[p.address] == nil {
			addresses = append(addresses, p.address)
		}
		spansAt[p.address] = append(spansAt[p.address], p)
	}

	sessions := map[address]*session.Session{}
	for _, a := range addresses {
		if a == a.main() {
			sessions[a] = assemble(spansAt[a], cmp.Or(agentOf(spansAt[a]), a.service, name), a.id, nil)
		}
	}
	var parts []*Part
	rest := new(Part)
	for _, a := range addresses {
		spans := spansAt[a]
		if a != a.main() {
			sessions[a] = assemble(spans, cmp.Or(agentOf(spans), a.service, name), hex.EncodeToString(a.tool[:]), sessions[a.main()])
		}
		if sessions[a] == nil {
			rest.spans = append(rest.spans, spans...)
			continue
		}
		part := &Part{Name: a.name(), Session: sessions[a], spans: spans}
		for _, p := range spans {
			if p.storedIn != "" && !slices.Contains(part.Formerly, p.storedIn) {
				part.Formerly = append(part.Formerly, p.storedIn)
			}
		}
		parts = append(parts, part)
	}
	if len(rest.spans) > 0 {
		rest.Name = digest("rest", rest.spans[0].Trace.String())
		parts = append(parts, rest)
	}
	return parts
}

// agentOf goes by the earliest span, since an agent can hand over to another.
func agentOf(spans []*placed) string {
	for _, p := range spans {
		if p.labels.agent != "" {
			return p.labels.agent
		}
	}
	return ""
}
