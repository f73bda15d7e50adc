package signals

import "github.com/vitals/vitals/scoring/signals/internal/story"

var repeatedError = Signal{
	Name: "repeated_error", Title: "Kept getting the same error",
	Topic: Stuck, Tier: Precise, Blame: Agent, Points: 43,
	About:   "Four or more tries at one goal ended in the same error, whatever the agent changed in between.",
	Example: "After each of four edits, the same test fails with the same message.",
	Advice:  "Have the agent explain the cause of the error before it tries again.",
	detect:  detectRepeatedErrors,
}

func detectRepeatedErrors(st *story.Story) []Hit {
	var runs [][]*story.Call
	current := map[string]int{} // the run of each goal that is still going on
	for _, call := range st.Calls {
		goal := call.Goal()
		at, going := current[goal]
		switch {
		case call.Succeeded():
			delete(current, goal)
		case !call.Failed || call.Signature == "" || call.IsPoll():
		case going && runs[at][0].Signature == call.Signature:
			runs[at] = append(runs[at], call)
		default:
			current[goal], runs = len(runs), append(runs, []*story.Call{call})
		}
	}

	var hits []Hit
	for _, calls := range runs {
		if last := calls[len(calls)-1]; attempts(calls) >= minRepeats {
			hit := newHit(aftermath(st, last), "Got the same error from %s %d times.", toolName(last), len(calls))
			hit.citeFailures(calls...)
			hits = append(hits, hit)
		}
	}
	return hits
}
