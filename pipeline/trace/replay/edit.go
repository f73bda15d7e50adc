package replay

import (
	"cmp"
	"slices"

	"github.com/vitals/vitals/scoring/session"
)

// A Change asks for another text in an input.
type Change struct {
	// Step can also be "prompt", for the first request, or "system".
	Step, Text string
	// Failed makes an edited tool result a failure. Without it, it is a success.
	Failed bool
}

// An Edit is a change that was made. Its text is redacted.
type Edit struct {
	// Step is 0 for a system prompt that the recording didn't have.
	Step    int    `json:"step"`
	EventID string `json:"event_id"`
	Text    string `json:"text"`
}

// apply makes the changes, and redacts the session as a whole with them.
func (p *Plan) apply(changes []Change) error {
	s := *p.trace.Session.Content()
	s.Events = slices.Clone(s.Events)
	var preface []session.Event
	var changed []int
	for _, change := range changes {
		at, err := p.targetOf(change)
		switch {
		case err != nil:
			return err
		case slices.Contains(changed, at):
			return usagef("--edit changes %s twice", change.Step)
		case at < 0:
			preface = []session.Event{{ID: p.freeID("system"), Kind: session.Injected, Purpose: session.SystemPrompt, Text: change.Text}}
		default:
			change.applyTo(s.Events, at)
		}
		changed = append(changed, at)
	}

	s.Events = append(preface, s.Events...)
	edited, err := p.redactor.Session(&s)
	if err != nil {
		return err
	}
	events := edited.Content().Events
	p.edited, p.preface = edited, events[:len(preface)]
	slices.Sort(changed)
	for _, at := range changed {
		e := &events[len(preface)+at]
		p.edits = append(p.edits, Edit{at + 1, e.ID, e.Text})
	}
	p.recording, err = newRecording(events[len(preface):])
	return err
}

// targetOf returns -1 for a system prompt that is yet to be added.
func (p *Plan) targetOf(change Change) (at int, err error) {
	if change.Step == "system" {
		at = slices.IndexFunc(p.events, func(e session.Event) bool { return e.Purpose == session.SystemPrompt })
	} else if at, err = p.find("--edit", change.Step); err != nil {
		return 0, err
	}
	kind := session.Injected
	if at >= 0 {
		kind = p.events[at].Kind
	}
	switch {
	case kind != session.Human && kind != session.Injected && kind != session.ToolResult:
		return 0, usagef("--edit: step %d is no input (its kind is %s); edit a prompt, the system prompt or a tool's result", at+1, kind)
	case change.Failed && kind != session.ToolResult:
		return 0, usagef("--edit: only a tool's result can be marked as failed, and %s is none", change.Step)
	case change.Text == "" && at >= 0 && p.events[at].IsRequest():
		return 0, usagef("--edit: the new text of step %d is empty, and a request needs some", at+1)
	case at > p.lastStep():
		return 0, usagef("--edit: step %d comes after --stop-at, step %d", at+1, p.stop+1)
	}
	return at, nil
}

func (c Change) applyTo(events []session.Event, at int) {
	for i := range events {
		if c.Step == "system" && events[i].Purpose == session.SystemPrompt { // a log can have it in several parts
			events[i].Text = ""
		}
	}
	e := &events[at]
	if e.Text = c.Text; e.Kind == session.ToolResult {
		if e.Outcome, e.ExitCode, e.Attachments = session.OK, nil, nil; c.Failed {
			e.Outcome = session.Failed
		}
	}
}

func (p *Plan) isEdited(step int) bool {
	return slices.ContainsFunc(p.edits, func(e Edit) bool { return e.Step == step+1 })
}

// firstEdit returns the index of the first step that can differ by an edit, or -1.
func (p *Plan) firstEdit() int {
	if len(p.edits) == 0 {
		return -1
	}
	return cmp.Or(p.edits[0].Step, 1) - 1
}

// freeID returns an id that no recorded event has, though it be a replay's.
func (r *recording) freeID(id string) string {
	for {
		if _, isTaken := r.byID[id]; !isTaken {
			return id
		}
		id += "+"
	}
}
