package tracefile

import (
	"context"

	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/session"
)

// A Pinned session comes with all that its score depends on.
type Pinned struct {
	Part    Part
	Weights scoring.Weights
}

// Pins carries weights and verdicts past the readers of logs, whose sessions
// have no place for them. It serves the reading of one file.
type Pins map[*session.Session]*Pinned

type pinsKey struct{}

// WithPins returns a context under which reading a trace fills the pins.
func WithPins(ctx context.Context) (context.Context, Pins) {
	pins := Pins{}
	return context.WithValue(ctx, pinsKey{}, pins), pins
}

// Pin notes the content's sessions, if the context asks for that.
func (c *Content) Pin(ctx context.Context) {
	if pins, ok := ctx.Value(pinsKey{}).(Pins); ok {
		for _, part := range c.Parts {
			pins[part.Session] = &Pinned{part, c.Weights}
		}
	}
}

// Take returns nil for a session that is no trace's.
func (p Pins) Take(s *session.Session) *Pinned {
	defer delete(p, s)
	return p[s]
}
