package scored

import (
	"time"

	"github.com/vitals/vitals/scoring/judge"
	"github.com/vitals/vitals/scoring/verdict"
)

// Mode is the kind of a run. A session has at most one run of each.
type Mode string

// The run modes.
const (
	Deterministic   Mode = "deterministic"
	DeepSuccess     Mode = "deep_success"
	DeepFailed      Mode = "deep_failed"      // a call was tried and gave no valid answer
	DeepUnavailable Mode = "deep_unavailable" // no call was made
)

// A Run is the latest attempt of one kind to score a session.
type Run struct {
	Mode     Mode   `json:"run_mode"`
	Revision string `json:"revision"`
	// Stale is set where the session has gone on since.
	Stale bool     `json:"stale"`
	Score *float64 `json:"score"`
	// Cause says in plain words why there is no score.
	Cause *string `json:"cause"`
	// Truncation is nil where the whole transcript was sent, or none of it.
	Truncation *judge.Truncation `json:"truncation"`
	FinishedAt time.Time         `json:"finished_at"`

	// Judging is nil on a deterministic run.
	*Judging
}

// Judging is what a deep run adds.
type Judging struct {
	// Reason is the kind of the cause, from a fixed list.
	Reason        string          `json:"reason,omitzero"`
	Model         string          `json:"model"`
	PromptVersion string          `json:"prompt_version"`
	Tokens        judge.Usage     `json:"tokens"`
	DurationMS    int64           `json:"duration_ms"`
	Verdict       verdict.Verdict `json:"verdict,omitzero"`
	// Chance is the session's chance of having been picked, if sampling picked it.
	Chance *float64 `json:"chance,omitzero"`

	// Job is the queue's job that wrote the run, or 0, and Tries how often it has called.
	Job   int64 `json:"-"`
	Tries int   `json:"-"`
}
