// Package session is the model that every log format is read into.
//
// Readers decide what only a format knows, such as an error flag or a
// synthetic user row. Everything after them sees this model alone.
package session

import "time"

// A Session is one conversation between a person and an agent.
type Session struct {
	// Agent names the program that wrote the log, such as "claude-code".
	Agent string `json:"agent"`
	// ID is the agent's own id, or one derived from the opening where the
	// format has none. Unrelated sessions can share it.
	ID string `json:"id"`
	// ParentID is set on a subagent's session.
	ParentID string `json:"parent_id,omitzero"`
	// Model is the model that answered most often.
	Model string `json:"model,omitzero"`
	// Dir is the working directory, as the agent's machine spells it.
	Dir   string `json:"dir,omitzero"`
	Title string `json:"title,omitzero"`
	// Source is the path of the log. It is empty for a stream.
	Source string `json:"source,omitzero"`
	// Partial marks an onlooker's record, which leaves things out. The agent's
	// own log of the session takes its place.
	Partial bool `json:"partial,omitzero"`

	// Started and Ended are zero where the log has no times.
	Started time.Time `json:"started,omitzero"`
	Ended   time.Time `json:"ended,omitzero"`

	// Tokens leaves out the session's subagents.
	Tokens Tokens `json:"tokens"`
	// CostUSD is nil unless the log records a cost.
	CostUSD *float64 `json:"cost_usd,omitzero"`
	// BadLines counts the corrupt lines that were skipped.
	BadLines int `json:"bad_lines,omitzero"`

	Events []Event `json:"events"`
}

// Tokens is a session's usage. Input leaves out cached tokens, and Output
// includes reasoning.
type Tokens struct {
	Input      int64 `json:"input"`
	Output     int64 `json:"output"`
	CacheRead  int64 `json:"cache_read"`
	CacheWrite int64 `json:"cache_write"`
}

// Plus returns the sum of two usages.
func (t Tokens) Plus(u Tokens) Tokens {
	return Tokens{t.Input + u.Input, t.Output + u.Output, t.CacheRead + u.CacheRead, t.CacheWrite + u.CacheWrite}
}

// Total returns the number of tokens of all kinds.
func (t Tokens) Total() int64 { return t.Input + t.Output + t.CacheRead + t.CacheWrite }

// Counts sums up what happened in a session.
type Counts struct {
	HumanTurns        int `json:"human_turns"`
	ToolCalls         int `json:"tool_calls"`
	FailedToolCalls   int `json:"failed_tool_calls"`
	RejectedToolCalls int `json:"rejected_tool_calls"`
	Interrupts        int `json:"interrupts"`
	BadLines          int `json:"bad_lines"`
}

// Counts counts the session's own events, without the inherited ones.
func (s *Session) Counts() Counts {
	counts := Counts{BadLines: s.BadLines}
	for i := range s.Events {
		switch e := &s.Events[i]; {
		case e.Inherited:
		case e.Kind == Human:
			counts.HumanTurns++
		case e.Kind == ToolCall:
			counts.ToolCalls++
		case e.Kind == Interrupt:
			counts.Interrupts++
		case e.Outcome == Failed:
			counts.FailedToolCalls++
		case e.Outcome == Rejected:
			counts.RejectedToolCalls++
		}
	}
	return counts
}

// FirstRequest returns the event that set the agent to work, or nil.
func (s *Session) FirstRequest() *Event {
	for i := range s.Events {
		if e := &s.Events[i]; e.IsRequest() && !e.Inherited {
			return e
		}
	}
	return nil
}
