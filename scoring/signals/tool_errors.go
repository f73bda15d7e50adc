package signals

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/vitals/vitals/scoring/session"
	"github.com/vitals/vitals/scoring/signals/internal/story"
)

var toolErrors = Signal{
	Name: "tool_errors", Title: "Many failed calls",
	Topic: Tools, Tier: Weak, Blame: Agent, Points: 12,
	About: "The share of calls that failed. A failure that was put right counts half. " +
		"A search with no match doesn't count, nor does a test that fails before its fix.",
	Example: "Five of twelve commands fail on wrong paths and options.",
	Advice:  "Put the right commands and paths into the agent's instructions file.",
	detect:  detectToolErrors,
}

func detectToolErrors(st *story.Story) []Hit {
	var failed []*story.Call
	weight, excused := 0.0, 0
	for _, call := range st.Calls {
		switch {
		case !call.Failed, call.Recovered && call.IsCheck(), call.IsPoll():
			if call.Ended(session.Failed) {
				excused++
			}
		case call.Recovered:
			failed, weight = append(failed, call), weight+0.5
		default:
			failed, weight = append(failed, call), weight+1
		}
	}
	if len(failed) == 0 {
		return nil
	}
	// One more call in the count keeps a single failure from being all of them.
	hit := newHit(weight/float64(len(st.Calls)+1), "%d of %s failed.", len(failed), count(len(st.Calls), "tool call"))
	if excused > 0 {
		hit.Summary = fmt.Sprintf("%d of %d tool calls failed, besides those that are normal work.", len(failed), len(st.Calls))
	}
	// The last one names the problem, so a failing service goes there.
	slices.SortStableFunc(failed, func(a, b *story.Call) int { return cmp.Compare(gravity(a), gravity(b)) })
	hit.citeFailures(failed...)
	return one(hit)
}

func gravity(failed *story.Call) int {
	switch {
	case failed.Environmental:
		return 2
	case !failed.Recovered:
		return 1
	}
	return 0
}
