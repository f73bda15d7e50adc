package replay

import (
	"context"
	"slices"

	"github.com/vitals/vitals/pipeline/trace"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/judge"
	"github.com/vitals/vitals/scoring/session"
)

// An Ending says how a live run ended.
type Ending string

// The endings.
const (
	Completed Ending = "completed"
	Stopped   Ending = "stopped" // at the last step that was asked for
	Diverged  Ending = "diverged"
	Failed    Ending = "failed" // the model gave no reply
)

// These signals take the end of a log for the end of the work, or the cut for
// a person's doing. They are off where it is the replay that was cut short.
var endingSignals = []string{"cut_off", "left_unanswered", "repeated_interrupts", "unchecked_edits", "unrecovered_error"}

// A Run is one live replay.
type Run struct {
	Ending     Ending      `json:"ending"`
	Divergence *Divergence `json:"divergence"`
	// Cause says why a run failed.
	Cause string `json:"cause,omitzero"`
	// Steps begin with the model's first reply.
	Steps  []Step      `json:"steps"`
	Calls  int         `json:"calls"`
	Tokens judge.Usage `json:"tokens"`
	// UnsentEdits are those that the run never got to.
	UnsentEdits []Edit `json:"unsent_edits"`

	// Replayed is the run's score. Recorded is that of the recording up to
	// ComparedTo, a step, with the same weights and without a judge.
	Replayed   scoring.Result `json:"replayed"`
	Recorded   scoring.Result `json:"recorded"`
	ComparedTo int            `json:"compared_to_step"`

	Trace *trace.Trace `json:"-"`
	// File is for the caller to set, once it has written the trace.
	File string `json:"trace"`
}

// A Divergence is a call for which the recording has no result.
type Divergence struct {
	// Step is where the recording has its own reply, Recorded. After its end there is none.
	Step     int           `json:"step"`
	Recorded []Step        `json:"recorded"`
	Call     session.Event `json:"call"`
	Reason   string        `json:"reason"`
	// SameAs is a step with the same call, whose result doesn't apply.
	SameAs int `json:"same_as_step,omitzero"`
}

// Run replays once, after Connect. If the model fails after its first reply,
// there is both an error and a run with what was paid for.
func (l *Live) Run(ctx context.Context) (*Run, error) {
	run := &Run{}
	a := attempt{Live: l, run: run, history: l.opening(), turn: l.first, at: l.first, made: map[int]string{}, unsent: slices.Clone(l.plan.edits)}
	reached, failure := a.play(ctx)
	switch {
	case failure != nil && len(run.Steps) == 0:
		return nil, failure
	case failure != nil:
		run.Ending, run.Cause = Failed, l.plan.redactor.Text(failure.Error())
	case run.Divergence != nil:
		run.Ending = Diverged
	case reached < len(l.events)-1:
		run.Ending = Stopped
	default:
		run.Ending = Completed
	}
	run.UnsentEdits, run.ComparedTo = a.unsent, reached+1
	if err := l.score(run, a.history); err != nil {
		return nil, err
	}
	return run, failure
}

// score makes the run's trace, and scores as much of the recording in the same way.
func (l *Live) score(run *Run, history []session.Event) (err error) {
	p := l.plan
	source := *p.trace
	recorded := *source.Session.Content()
	if run.Ending != Completed {
		source.Weights = source.Weights.Without(endingSignals...)
		recorded.Events, history = l.cut(recorded.Events[:run.ComparedTo], run.Ending), l.cut(history, run.Ending)
	}
	baseline, err := p.redactor.Session(&recorded)
	if err != nil {
		return err
	}

	replayed := *p.edited.Content()
	replayed.Events, replayed.Model, replayed.CostUSD, replayed.BadLines = history, l.Model(), nil, 0
	replayed.Tokens = session.Tokens{Input: int64(run.Tokens.Input), Output: int64(run.Tokens.Output)}
	if run.Trace, err = source.Replayed(p.redactor, &replayed, l.provenance(run)); err != nil {
		return err
	}
	run.Replayed, run.Recorded = run.Trace.Score, scoring.Score(baseline, run.Trace.Weights, nil)
	return markEvidence(run.Steps, history, run.Replayed.Findings)
}

// cut marks where unfinished work was stopped, for whoever reads the trace as a plain log.
func (l *Live) cut(events []session.Event, ending Ending) []session.Event {
	if len(events) == 0 || events[len(events)-1].Kind == session.Assistant {
		return events
	}
	return append(slices.Clip(events), session.Event{ID: l.freeID("live-end"), Kind: session.Interrupt, Text: "The replay " + string(ending) + " here."})
}

func (l *Live) provenance(run *Run) trace.Replay {
	how := trace.Replay{Model: l.Model()}
	if start := l.rounds[l.first].first; start < len(l.events) {
		how.From = l.events[start].ID
	}
	if run.Ending == Stopped || run.Ending == Failed {
		how.StopAt = l.events[max(run.ComparedTo-1, 0)].ID
	}
	for _, edit := range l.plan.edits {
		how.Edits = append(how.Edits, trace.Edit{EventID: edit.EventID, Text: edit.Text})
	}
	if d := run.Divergence; d != nil {
		how.Divergence = &trace.Divergence{EventID: d.Call.ID, Reason: d.Reason}
	}
	return how
}
