package timeline

import "github.com/vitals/vitals/scoring/session"

// pairCalls gives each call a CallID of its own and its result the same. Some
// hosts have no ids, and local models name every call "call_0".
func (b *Builder) pairCalls() {
	p := pairing{events: b.Events, answered: make([]bool, len(b.Events)), waiting: map[string][]int{}}
	for i := range b.Events {
		switch b.Events[i].Kind {
		case session.ToolCall:
			p.call(i)
		case session.ToolResult:
			if call, ok := p.callOf(b.Events[i].CallID); ok {
				b.Events[i].CallID, p.answered[call] = b.Events[call].CallID, true
			}
		}
	}
}

// A pairing refers to calls by their index in events.
type pairing struct {
	events   []session.Event
	answered []bool
	batch    []int            // the latest calls that were made together
	waiting  map[string][]int // by the host's id
}

func (p *pairing) call(i int) {
	if i == 0 || p.events[i-1].Kind != session.ToolCall {
		p.batch = nil
	}
	p.batch = append(p.batch, i)

	e := &p.events[i]
	queue, reused := p.waiting[e.CallID]
	if len(queue) > 0 && queue[0] < p.batch[0] {
		queue = nil // never answered, and now its id means another call
	}
	p.waiting[e.CallID] = append(queue, i)
	if reused || e.CallID == "" {
		e.CallID = e.ID
	}
}

// callOf finds the call that a result answers. With no id it is the oldest open
// call of the batch, and with an unknown id the oldest that has none.
func (p *pairing) callOf(hostID string) (call int, ok bool) {
	if hostID == "" {
		p.batch, call, ok = p.takeOpen(p.batch)
		return call, ok
	}
	if _, known := p.waiting[hostID]; !known {
		hostID = ""
	}
	p.waiting[hostID], call, ok = p.takeOpen(p.waiting[hostID])
	return call, ok
}

func (p *pairing) takeOpen(calls []int) (rest []int, call int, ok bool) {
	for n, call := range calls {
		if !p.answered[call] {
			return calls[n+1:], call, true
		}
	}
	return nil, 0, false
}
