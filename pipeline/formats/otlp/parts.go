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

// An address says which session a span belongs to.
type address struct {
	service, id string
	// tool is the span of the call that started a subagent.
	tool spanID
}

func (a address) name() string  { return digest(a.service, a.id, string(a.tool[:])) }
func (a address) main() address { return address{service: a.service, id: a.id} }

// A placed is a span with what it takes from its ancestors.
type placed struct {
	*span
	parent  *placed
	address address
	named   bool // the id is a conversation's, not the trace's
	settled bool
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
		first := rest.spans[0]
		rest.Name = digest("rest", string(first.Trace[:]))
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

// A trace is what a span falls back on where its ancestors say nothing.
type trace struct {
	naming          []*span // those with a conversation's id, in order
	resourceSession string
	services        []string // those that called a model
}

func (set *Set) place() []*placed {
	traces, byKey := map[traceID]*trace{}, make(map[spanKey]*placed, len(set.spans))
	var all []*placed
	for _, s := range set.inOrder() {
		if traces[s.Trace] == nil {
			traces[s.Trace] = new(trace)
		}
		t, p := traces[s.Trace], &placed{span: s}
		if t.resourceSession = cmp.Or(t.resourceSession, s.labels.resourceSession); s.labels.conversation != "" {
			t.naming = append(t.naming, s)
		}
		if s.Kind == modelSpan && !slices.Contains(t.services, s.labels.service) {
			t.services = append(t.services, s.labels.service)
		}
		all, byKey[spanKey{s.Trace, s.ID}] = append(all, p), p
	}
	for _, p := range all {
		p.parent = byKey[spanKey{p.Trace, p.Parent}]
	}
	for _, p := range all {
		p.settle(traces[p.Trace])
	}
	return all
}

func (p *placed) settle(t *trace) {
	if p.settled {
		return
	}
	p.settled = true
	if p.parent != nil {
		if p.parent.settle(t); p.parent.address.id == "" { // a span among its own ancestors
			p.parent = nil
		}
	}

	a := address{service: p.labels.service, id: p.labels.conversation}
	// A gateway or a tool's server works for the service that calls the model.
	if len(t.services) > 0 && !slices.Contains(t.services, a.service) {
		a.service = t.services[0]
	}
	switch p.named = true; {
	case a.id != "":
	case len(t.naming) == 0:
		p.named = t.resourceSession != ""
		a.id = cmp.Or(p.labels.resourceSession, t.resourceSession, hex.EncodeToString(p.Trace[:]))
	case p.parent != nil:
		a.id = p.parent.address.id
	default: // the conversation that the trace was at
		later, _ := slices.BinarySearchFunc(t.naming, p.Start+1, func(s *span, at int64) int { return cmp.Compare(s.Start, at) })
		a.id = t.naming[max(later-1, 0)].labels.conversation
	}

	if parent := p.parent; parent != nil && parent.address.id == a.id {
		if parent.Kind == toolSpan {
			a = address{parent.address.service, a.id, parent.ID}
		} else if parent.address != parent.address.main() {
			a = parent.address
		}
	}
	p.address = a
}
