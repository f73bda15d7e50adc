package otlp

import (
	"cmp"
	"slices"
)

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

// A trace is what a span falls back on where its ancestors say nothing.
type trace struct {
	naming          []*span // those with a conversation's id, in order
	resourceSession string
	services        []string // those that called a model
	lastTool        *placed
}

// place gives each span its address, and returns them in order.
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
		t := traces[p.Trace]
		if p.parent = byKey[spanKey{p.Trace, p.Parent}]; p.Kind == toolSpan {
			t.lastTool = p
		} else if p.parent == nil && t.lastTool != nil && p.ranWithin(t.lastTool) {
			p.parent = t.lastTool
		}
	}
	for _, p := range all {
		p.settle(traces[p.Trace])
	}
	return all
}

// ranWithin finds a tool's work that hangs on spans which aren't kept, such as those of HTTP.
func (p *placed) ranWithin(tool *placed) bool {
	return p.Parent != spanID{} && p.Parent != tool.Parent && tool.Start < p.Start && p.End < tool.End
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
		a.id = cmp.Or(p.labels.resourceSession, t.resourceSession, p.Trace.String())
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
