// Package replay goes through a trace again: offline, against a live model, or
// as the model of someone's own agent. It never runs a tool.
//
// It is wiring of the vitals command, like package pipeline.
package replay

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/vitals/vitals/internal/config"
	"github.com/vitals/vitals/pipeline/internal/deep"
	"github.com/vitals/vitals/pipeline/trace"
	"github.com/vitals/vitals/scoring/redact"
	"github.com/vitals/vitals/scoring/session"
)

// Options say what to replay. A step is named by its event's id or its number.
type Options struct {
	// From and StopAt are the first and the last step, or empty.
	From, StopAt string
	Changes      []Change
}

// A Plan is a recording with its edits and bounds. It is safe for concurrent use.
type Plan struct {
	*recording // with the edits

	settings *config.Settings
	redactor *redact.Redactor
	trace    *trace.Trace
	edited   *redact.Session
	// preface has the system prompt that an edit gave to a recording without one.
	preface []session.Event
	edits   []Edit
	// from and stop are indexes of events, and -1 where they weren't given.
	from, stop int
}

// A UsageError says that the options don't fit the recording.
type UsageError struct{ error }

func usagef(format string, args ...any) error { return UsageError{fmt.Errorf(format, args...)} }

// NewPlan resolves the options against a trace's main session.
func NewPlan(settings *config.Settings, t *trace.Trace, o Options) (*Plan, error) {
	redactor, err := deep.NewRedactor(settings)
	if err != nil {
		return nil, err
	}
	p := &Plan{settings: settings, redactor: redactor, trace: t}
	if p.recording, err = newRecording(t.Session.Content().Events); err != nil {
		return nil, err
	}
	if len(p.events) == 0 {
		return nil, errors.New("the recording has no steps")
	}
	if p.from, err = p.bound("--from", o.From); err != nil {
		return nil, err
	}
	if p.stop, err = p.bound("--stop-at", o.StopAt); err != nil {
		return nil, err
	}
	if p.from > p.lastStep() {
		return nil, usagef("--from is step %d, which comes after --stop-at, step %d", p.from+1, p.stop+1)
	}
	return p, p.apply(o.Changes)
}

func (p *Plan) lastStep() int {
	if p.stop < 0 {
		return len(p.events) - 1
	}
	return p.stop
}

func (p *Plan) bound(flag, name string) (int, error) {
	if name == "" {
		return -1, nil
	}
	return p.find(flag, name)
}

// find returns the index of a step. Where an id is another step's number, it
// takes "id:" or "step:" to say which is meant.
func (p *Plan) find(flag, name string) (int, error) {
	byID, isID := p.byID[name]
	if !isID {
		byID, isID = p.byID[strings.TrimPrefix(name, "id:")]
	}
	number, err := strconv.Atoi(strings.TrimPrefix(name, "step:"))
	switch isNumber := err == nil && number >= 1 && number <= len(p.events); {
	case isID && isNumber && byID != number-1:
		return 0, usagef("%s %s could be step %[2]s or the id of step %d; write step:%[2]s or id:%[2]s", flag, name, byID+1)
	case isID:
		return byID, nil
	case isNumber:
		return number - 1, nil
	case name == "prompt":
		if at := slices.IndexFunc(p.events, func(e session.Event) bool { return e.IsRequest() && !e.Inherited }); at >= 0 {
			return at, nil
		}
	}
	return 0, usagef("%s: the recording has no step %q; give an event's id, or a number from 1 to %d", flag, name, len(p.events))
}
