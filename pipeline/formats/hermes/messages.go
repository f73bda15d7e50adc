package hermes

import (
	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/pipeline/formats/internal/timeline"
	"github.com/vitals/vitals/scoring/session"
)

// This file is for the readers of what Hermes' plugins record, so that a
// message means there what it means in Hermes' own database.

// Begin returns a builder for a session of Hermes.
func Begin() *timeline.Builder { return timeline.New(name) }

// Events reads one message of the role "user", "assistant" or "tool". A tool's
// result comes first.
func Events(role string, body chat.Content) []session.Event {
	m := message{Role: role, Content: content{Content: body}}
	return m.events(body.Text())
}

// Finish returns the builder's session, or nil if it has no events.
func Finish(b *timeline.Builder) *session.Session {
	s := b.Finish()
	if s != nil {
		linkProcesses(s.Events)
	}
	return s
}
