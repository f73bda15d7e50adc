package signals

import (
	"slices"

	"github.com/vitals/vitals/scoring/session"
	"github.com/vitals/vitals/scoring/signals/internal/story"
)

var rejectedActionRetried = Signal{
	Name: "rejected_action_retried", Title: "Tried a rejected action again",
	Topic: Tools, Tier: Precise, Blame: Agent, Points: 47,
	About:   "The person declined a call, and had to decline the same call again. Turning down a plan or a reworked edit doesn't count.",
	Example: `"git push --force" is declined three times.`,
	Advice:  "Deny the action in the agent's permissions, so that it can't be asked for.",
	detect:  detectRetriedRejections,
}

func detectRetriedRejections(st *story.Story) []Hit {
	const lookBack = 5 // rejected actions
	var groups [][]*story.Call
	for _, call := range st.Calls {
		if !call.Ended(session.Rejected) || call.AsksPerson() {
			continue
		}
		recent := groups[max(len(groups)-lookBack, 0):]
		if i := slices.IndexFunc(recent, func(group []*story.Call) bool { return isSameAction(group[0], call) }); i < 0 {
			groups = append(groups, []*story.Call{call})
		} else if previous := recent[i][len(recent[i])-1]; call.Index > previous.ResultIndex { // else it was made before the answer
			recent[i] = append(recent[i], call)
		}
	}

	var hits []Hit
	for _, calls := range groups {
		if len(calls) < 2 {
			continue
		}
		hit := newHit(serious, "Asked %s more for a %s call that the person had declined.", times(len(calls)-1), toolName(calls[0]))
		if len(calls) == 2 && st.LastSuccess > calls[1].Index {
			hit.Strength = notable
		}
		for _, call := range calls {
			hit.citeCall(call)
			if next := call.Turn + 1; next < len(st.Turns) { // what the person said to it
				hit.Events = append(hit.Events, st.Events[st.Turns[next].Request].ID)
			}
		}
		hits = append(hits, hit)
	}
	return hits
}

// isSameAction also knows a destructive command in another spelling.
func isSameAction(a, b *story.Call) bool {
	if a.Input == b.Input || a.Line != "" && a.Line == b.Line {
		return true
	}
	return isDestructive(a) && isDestructive(b) && a.Goal() == b.Goal()
}
