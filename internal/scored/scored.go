// Package scored holds the JSON that every door prints for a session. Its
// field names are a promise: add to them, and never rename or remove one.
package scored

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/judge"
	"github.com/vitals/vitals/scoring/redact"
	"github.com/vitals/vitals/scoring/session"
)

// Facts is what a session's log says about it.
type Facts struct {
	ID       string  `json:"session_id"`
	Agent    string  `json:"agent"`
	ParentID *string `json:"parent_id"`
	Model    string  `json:"model"`
	Revision string  `json:"revision"`

	Title   string     `json:"title"`
	Project string     `json:"project"`
	Dir     string     `json:"dir"`
	Started *time.Time `json:"started_at"`
	Ended   *time.Time `json:"ended_at"`

	Counts  session.Counts `json:"counts"`
	Tokens  session.Tokens `json:"tokens"`
	CostUSD *float64       `json:"cost_usd"`
}

// A Session is a session with its canonical score.
type Session struct {
	Facts
	Mode Mode `json:"run_mode"`
	scoring.Result
	// Truncation is set where the score is a judge's that saw only part of the session.
	Truncation *judge.Truncation `json:"truncation,omitzero"`

	// Key names a stored session for good, also where its id is shared.
	Key string `json:"key,omitzero"`
	// ActiveAt is the session's end or, where the log has no times, when its
	// file was written.
	ActiveAt time.Time `json:"-"`
	// Handle is the shortest name that tells it from other stored sessions.
	Handle string `json:"-"`
}

// A Detail is a session with all that belongs to it.
type Detail struct {
	Session
	Source    string    `json:"source"`
	Runs      []Run     `json:"runs"`
	Feedback  []Rating  `json:"feedback"`
	Tags      []string  `json:"tags"`
	Subagents []Session `json:"subagents"`
}

// New describes a session that was scored without a store.
func New(s *redact.Session, result scoring.Result) Session {
	return Session{Facts: FactsOf(s), Mode: Deterministic, Result: result, ActiveAt: s.Content().Ended}
}

// FactsOf sums up a session.
func FactsOf(redacted *redact.Session) Facts {
	s := redacted.Content()
	// The directory can be another system's, so filepath doesn't apply.
	dir := strings.TrimRight(s.Dir, `/\`)
	return Facts{
		ID: boundID(s.ID), Agent: s.Agent, ParentID: orNil(boundID(s.ParentID)), Model: s.Model, Revision: redacted.Revision(),
		Title: title(s), Project: dir[strings.LastIndexAny(dir, `/\`)+1:], Dir: s.Dir,
		Started: asStored(s.Started), Ended: asStored(s.Ended),
		Counts: s.Counts(), Tokens: s.Tokens, CostUSD: s.CostUSD,
	}
}

// boundID shortens an id that PostgreSQL couldn't index, and keeps it distinct.
func boundID(id string) string {
	const maxBytes = 512
	if len(id) <= maxBytes {
		return id
	}
	sum := sha256.Sum256([]byte(id))
	return fmt.Sprintf("%s…%x", strings.ToValidUTF8(id[:maxBytes/2], ""), sum[:8])
}

// asStored gives a time the store's zone and precision, so every door prints the same.
func asStored(t time.Time) *time.Time {
	if t.IsZero() {
		return nil
	}
	return new(t.UTC().Truncate(time.Millisecond))
}

func title(s *session.Session) string {
	const maxBytes = 200
	text := s.Title
	if request := s.FirstRequest(); request != nil {
		text = cmp.Or(text, request.Text)
	}
	text = strings.Join(strings.Fields(text[:min(len(text), 4*maxBytes)]), " ")
	if len(text) > maxBytes {
		text = text[:maxBytes] + "…"
	}
	return strings.ToValidUTF8(strings.Clone(text), "")
}

func orNil[T comparable](value T) *T {
	if value == *new(T) {
		return nil
	}
	return &value
}
