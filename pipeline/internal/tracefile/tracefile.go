// Package tracefile encodes and decodes the format that docs/traces.md
// specifies. It neither redacts nor scores: package trace does.
package tracefile

import (
	"errors"
	"fmt"
	"slices"

	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/session"
	"github.com/vitals/vitals/scoring/verdict"
)

const (
	// Mark is the first key of a trace. Its value is the format's version.
	Mark = "vitals_trace"
	// version changes only when an older reader would misread a trace.
	version = 1
)

// Content is all that a trace's hash covers.
type Content struct {
	Weights scoring.Weights
	Replay  *Replay
	// Parts has the session first, and then its subagents.
	Parts  []Part
	SHA256 string
}

// A Part is one session with its score.
type Part struct {
	Session *session.Session
	Verdict verdict.Verdict
	Score   scoring.Result
}

// A Replay says how a trace came of another.
type Replay struct {
	// Of is the sha256 of the trace that was replayed.
	Of string `json:"of"`
	// Model is the one that was asked.
	Model string `json:"model,omitzero"`
	// From and StopAt are the ids of the events that bounded the replay.
	From       string      `json:"from,omitzero"`
	StopAt     string      `json:"stop_at,omitzero"`
	Edits      []Edit      `json:"edits,omitempty"`
	Divergence *Divergence `json:"divergence,omitzero"`
}

// An Edit is the text that took the place of a recorded event's.
type Edit struct {
	EventID string `json:"event_id"`
	Text    string `json:"text"`
}

// A Divergence is where a replay left the recording.
type Divergence struct {
	EventID string `json:"event_id"`
	Reason  string `json:"reason"`
}

// The kinds of line, in their order. Each session's events follow its line.
// The counts tell a file that was cut short from one that was changed.
type (
	headLine struct {
		Version int    `json:"vitals_trace"`
		SHA256  string `json:"sha256"`
	}
	aboutLine struct {
		Sessions int             `json:"sessions"`
		Weights  scoring.Weights `json:"weights"`
		Replay   *Replay         `json:"replay,omitzero"`
	}
	sessionLine struct {
		session.Session
		Events  int             `json:"events"` // hides the session's list
		Verdict verdict.Verdict `json:"verdict,omitempty"`
		Result  scoring.Result  `json:"result"`
	}
)

// CheckSession holds a session that no reader made to what readers promise.
func CheckSession(s *session.Session) error {
	if s.ID == "" || s.Agent == "" || len(s.Events) == 0 {
		return errors.New("a session needs an id, an agent and events")
	}
	ids := make(map[string]bool, len(s.Events))
	for i := range s.Events {
		e := &s.Events[i]
		if ids[e.ID] || !isEvent(e) {
			return fmt.Errorf("event %d needs an id of its own and a known kind", i+1)
		}
		ids[e.ID] = true
	}
	return nil
}

func isEvent(e *session.Event) bool {
	return e.ID != "" && slices.Contains([]session.Kind{
		session.Human, session.Injected, session.Assistant, session.ToolCall, session.ToolResult,
		session.Interrupt, session.ProviderError, session.Compaction,
	}, e.Kind)
}
