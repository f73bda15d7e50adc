package replay

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/vitals/vitals/scoring/judge"
	"github.com/vitals/vitals/scoring/session"
)

// An attempt is one run while it goes on. The model may make the calls of a
// turn in any order, and gets each recorded result once.
type attempt struct {
	*Live
	run     *Run
	history []session.Event
	// turn is the round that began the current turn, and at the one whose place the next reply takes.
	turn, at int
	made     map[int]string // by recorded call, the id of the model's own
	unsent   []Edit
	said     int // the events of the model so far
}

// play returns the last recorded step that the run got as far as.
func (a *attempt) play(ctx context.Context) (reached int, err error) {
	for a.at <= a.last {
		reply, err := a.ask(ctx)
		if err != nil {
			return a.rounds[a.at].first - 1, err
		}
		calls, furthest := a.match(reply)
		switch {
		case a.run.Divergence != nil:
			return a.rounds[a.at].last, nil
		case len(calls) == 0:
			a.at = a.endOfTurn(a.at)
			a.moveOn()
		case furthest > a.last, !a.giveResults(calls):
			return a.limit, nil
		default:
			a.at = furthest
			due := a.rounds[a.at].calls
			if a.at == a.last && a.plan.stop >= 0 || len(due) > 0 && !slices.ContainsFunc(due, a.isUnused) {
				a.moveOn()
			}
		}
	}
	return a.limit, nil
}

func (a *attempt) isUnused(call int) bool { return a.made[call] == "" }

func (a *attempt) ask(ctx context.Context) ([]session.Event, error) {
	seen := inContext(a.history)
	history, err := a.plan.redactor.Session(&session.Session{Events: seen})
	if err != nil {
		return nil, err
	}
	reply, used, err := a.model.Reply(ctx, history, a.plan.edited, func(r *judge.Request) {
		a.run.Calls++
		a.unsent = slices.DeleteFunc(a.unsent, func(edit Edit) bool {
			return slices.ContainsFunc(seen, func(e session.Event) bool { return e.ID == edit.EventID })
		})
		a.OnSend(a.rounds[a.at].first+1, r)
	})
	a.run.Tokens.Input, a.run.Tokens.Output = a.run.Tokens.Input+used.Input, a.run.Tokens.Output+used.Output
	return reply, err
}

// match adds a reply to the history. It returns the recorded calls that it
// makes and the furthest round among them, or else notes the divergence.
func (a *attempt) match(reply []session.Event) (calls []int, furthest int) {
	furthest = a.at
	for _, e := range reply {
		a.said++
		e.ID = a.freeID("live-" + strconv.Itoa(a.said))
		step := Step{Event: e}
		if e.Kind == session.ToolCall {
			step.CallID = e.ID
			if call, isRecorded := a.lookUp(keyOf(&e)); isRecorded {
				a.made[call] = e.ID
				calls, furthest = append(calls, call), max(furthest, a.roundAt(call))
				step.CallID, step.Resumes, step.PairedWith = a.events[call].CallID, a.events[call].Resumes, a.plan.step(call).PairedWith
			} else if a.run.Divergence == nil {
				a.diverge(step)
			}
		}
		a.add(step)
	}
	return calls, furthest
}

// lookUp takes the next such call of the turn, or else the latest that was
// skipped. What another turn recorded would tell of another state of things.
func (a *attempt) lookUp(key string) (found int, ok bool) {
	for round, end := a.turn, a.endOfTurn(a.at); round <= end; round++ {
		for _, call := range a.rounds[round].calls {
			if a.isUnused(call) && keyOf(&a.events[call]) == key {
				if found, ok = call, true; round >= a.at {
					return found, true
				}
			}
		}
	}
	return found, ok
}

func (a *attempt) diverge(call Step) {
	d := &Divergence{Step: a.rounds[a.at].first + 1, Call: call.Event, Reason: "The recording has no call of this tool."}
	for _, i := range a.rounds[a.at].reply {
		d.Recorded = append(d.Recorded, a.plan.step(i))
	}
	a.run.Divergence = d
	key := keyOf(&call.Event)
	for i := len(a.events) - 1; i >= 0; i-- {
		switch e := &a.events[i]; {
		case e.Kind != session.ToolCall || e.Tool != call.Tool:
		case keyOf(e) != key:
			if d.SameAs == 0 {
				d.Reason = "The recording has no call of this tool with these arguments."
			}
		case !a.isUnused(i) || i < a.rounds[a.first].first:
			d.SameAs, d.Reason = i+1, fmt.Sprintf("The call repeats step %d, and the recording has no further result for it.", i+1)
			return
		default:
			d.SameAs, d.Reason = i+1, fmt.Sprintf("The call was recorded only in another turn, at step %d.", i+1)
		}
	}
}

// giveResults reports whether the last step comes after them all.
func (a *attempt) giveResults(calls []int) (all bool) {
	all = true
	for _, call := range calls {
		if result, isPaired := a.pair[call]; result > a.limit {
			all = false
		} else if isPaired {
			step := a.plan.step(result)
			step.PairedWith, step.Reordered = a.made[call], a.roundAt(call) < a.at
			a.add(step)
		}
	}
	return all
}

// moveOn goes to the next round, and adds what the person and the host said before it.
func (a *attempt) moveOn() {
	if a.endOfTurn(a.at) == a.at {
		a.turn = a.at + 1
	}
	a.at++
	for _, i := range a.inputsOf(a.at) {
		if i <= a.limit {
			a.add(a.plan.step(i))
		}
	}
}

func (a *attempt) add(step Step) {
	a.history, a.run.Steps = append(a.history, step.Event), append(a.run.Steps, step)
}
