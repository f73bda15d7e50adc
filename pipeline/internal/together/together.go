// Package together lets callers that come at once share one run of something
// whose fixed cost is high, such as a transaction with its sync and its job.
// Nobody waits for company: a group is whoever came during the run before.
package together

import (
	"context"
	"sync"
)

// A Group runs its work for one caller's items, or for several callers' at once.
type Group[In, Out any] struct {
	work     func(context.Context, []In) ([]Out, error)
	maxItems int
	turn     chan struct{}

	mutex   sync.Mutex
	waiting []*call[In, Out]
}

type call[In, Out any] struct {
	ctx  context.Context
	in   []In
	out  []Out
	err  error
	done chan struct{}
}

// New returns a group. work returns a value for each item, or fails as a whole.
// A run takes no further caller once it has maxItems.
func New[In, Out any](maxItems int, work func(context.Context, []In) ([]Out, error)) *Group[In, Out] {
	return &Group[In, Out]{work: work, maxItems: maxItems, turn: make(chan struct{}, 1)}
}

// Do returns what work made of the items. If ctx ends first, it may still be done.
func (g *Group[In, Out]) Do(ctx context.Context, items []In) ([]Out, error) {
	own := &call[In, Out]{ctx: ctx, in: items, done: make(chan struct{})}
	g.mutex.Lock()
	g.waiting = append(g.waiting, own)
	g.mutex.Unlock()
	for {
		select {
		case <-own.done:
			return own.out, own.err
		case <-ctx.Done():
			return nil, ctx.Err()
		case g.turn <- struct{}{}:
			g.run(g.next())
			<-g.turn
		}
	}
}

func (g *Group[In, Out]) next() (calls []*call[In, Out]) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	for items := 0; len(g.waiting) > 0 && items < g.maxItems; g.waiting = g.waiting[1:] {
		if c := g.waiting[0]; c.ctx.Err() == nil {
			calls, items = append(calls, c), items+len(c.in)
		}
		g.waiting[0] = nil
	}
	return calls
}

func (g *Group[In, Out]) run(calls []*call[In, Out]) {
	var items []In
	for _, c := range calls {
		items = append(items, c.in...)
	}
	var out []Out
	var err error
	if len(calls) > 1 {
		out, err = g.work(calls[0].ctx, items)
	}
	for _, c := range calls {
		if len(calls) > 1 && err == nil {
			c.out, out = out[:len(c.in)], out[len(c.in):]
		} else { // alone, so that nobody fails for another's items or impatience
			c.out, c.err = g.work(c.ctx, c.in)
		}
		close(c.done)
	}
}
