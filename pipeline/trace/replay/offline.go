package replay

import (
	"fmt"
	"slices"

	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/session"
)

// A Step is an event in a replay.
type Step struct {
	// Number is its place in the recording. It is 0 for what a live model said.
	Number int `json:"step,omitzero"`
	session.Event
	// PairedWith is the id of a call's result, or of a result's call. It is
	// empty where the recording has none.
	PairedWith string `json:"paired_with,omitzero"`
	Edited     bool   `json:"edited,omitzero"`
	// Reordered marks a result that was recorded before one that the model has had already.
	Reordered bool `json:"reordered,omitzero"`
	// Signals names the findings that have the step as evidence.
	Signals []string `json:"signals,omitempty"`
}

// A Subject says what was replayed.
type Subject struct {
	SessionID     string `json:"session_id"`
	Agent         string `json:"agent"`
	SHA256        string `json:"sha256"`
	RecordedModel string `json:"recorded_model"`
	RecordedSteps int    `json:"recorded_steps"`
	Edits         []Edit `json:"edits"`
}

// Subject describes the plan's recording.
func (p *Plan) Subject() Subject {
	s := p.edited.Content()
	return Subject{s.ID, s.Agent, p.trace.SHA256, s.Model, len(p.events), p.edits}
}

// A Walk is an offline replay.
type Walk struct {
	Subject
	Steps []Step `json:"steps"`
	// InvalidFrom is the first reply that followed an edited input. The walk ends before it.
	InvalidFrom *Step `json:"invalid_from"`
	// Recorded is the score of the whole recording, without the edits.
	Recorded scoring.Result `json:"recorded"`
}

// Walk steps through the recording for as long as it is valid.
func (p *Plan) Walk() (*Walk, error) {
	w := &Walk{Subject: p.Subject(), Recorded: p.trace.Score}
	end := p.lastStep() + 1
	if edit := p.firstEdit(); edit >= 0 {
		if at := slices.IndexFunc(p.rounds, func(r round) bool { return r.first >= edit }); at >= 0 {
			w.InvalidFrom, end = new(p.step(p.rounds[at].first)), min(end, p.rounds[at].first)
		}
	}
	for i := max(p.from, 0); i < end; i++ {
		w.Steps = append(w.Steps, p.step(i))
	}
	return w, markEvidence(w.Steps, p.trace.Session.Content().Events, w.Recorded.Findings)
}

func (p *Plan) step(i int) Step {
	step := Step{Number: i + 1, Event: p.events[i], Edited: p.isEdited(i)}
	if other, isPaired := p.pair[i]; isPaired {
		step.PairedWith = p.events[other].ID
	}
	return step
}

// markEvidence gives steps their signals. Evidence must be among the events that were scored.
func markEvidence(steps []Step, scored []session.Event, findings []scoring.Finding) error {
	signals := map[string][]string{}
	for i := range scored {
		signals[scored[i].ID] = nil
	}
	for _, finding := range findings {
		for _, evidence := range finding.Evidence {
			names, isKnown := signals[evidence.EventID]
			if !isKnown {
				return fmt.Errorf("the finding %s cites the event %q, which the recording doesn't have", finding.Signal, evidence.EventID)
			}
			if !finding.Weak && !slices.Contains(names, finding.Signal) {
				signals[evidence.EventID] = append(names, finding.Signal)
			}
		}
	}
	for i := range steps {
		steps[i].Signals = signals[steps[i].ID]
	}
	return nil
}
