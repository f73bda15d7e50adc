package signals

import (
	"sort"

	"github.com/vitals/vitals/scoring/session"
	"github.com/vitals/vitals/scoring/signals/internal/story"
)

var repeatedCall = Signal{
	Name: "repeated_call", Title: "Repeated a call and got the same result",
	Topic: Stuck, Tier: Precise, Blame: Agent, Points: 44,
	About:   "The same call gave the same result four or more times, with nothing changed in between. Polling doesn't count, and repeats that the person asked for cost next to nothing.",
	Example: `"npm run build" runs six times and misses the same module each time.`,
	Advice:  "Stop the agent at the second identical result, and tell it what to change.",
	detect:  detectRepeatedCalls,
}

const (
	// A retry or two is sensible. By the fourth try, the result has gone unread.
	minRepeats = 4
	// A call that works is harmless to repeat for longer.
	minUselessRepeats = 6
	maxCallsBetween   = 3
)

func detectRepeatedCalls(st *story.Story) []Hit {
	var hits []Hit
	for _, turn := range st.Turns {
		for _, repeats := range repeatsIn(turn.Calls) {
			if len(repeats) >= minRepeats && !repeats[0].IsPoll() && !waitsBetween(turn.Calls, repeats[0], repeats[1]) {
				hits = append(hits, repeatedCallHit(st, repeats))
			}
		}
	}
	return hits
}

// repeatsIn groups equal exchanges that are close together, with no other
// successful action between them that could have changed the answer.
func repeatsIn(calls []*story.Call) [][]*story.Call {
	var groups [][]*story.Call
	type place struct{ group, position int }
	latest := map[uint64]place{}
	lastAction := -1
	for i, call := range calls {
		if call.Result == nil || call.Ended(session.Rejected) || call.Action == story.Aside {
			continue
		}
		exchange := call.Exchange()
		previous, seen := latest[exchange]
		if !seen || previous.position < lastAction || i-previous.position > maxCallsBetween+1 {
			previous.group, groups = len(groups), append(groups, nil)
		}
		groups[previous.group], latest[exchange] = append(groups[previous.group], call), place{previous.group, i}
		if call.Acts() && call.Succeeded() {
			lastAction = i
		}
	}
	return groups
}

// waitsBetween finds polling that sleeps in a call of its own.
func waitsBetween(calls []*story.Call, first, second *story.Call) bool {
	at := sort.Search(len(calls), func(i int) bool { return calls[i].Index > first.Index })
	for ; calls[at] != second; at++ {
		if calls[at].Action == story.Wait {
			return true
		}
	}
	return false
}

func repeatedCallHit(st *story.Story, calls []*story.Call) Hit {
	last := calls[len(calls)-1]
	if last.Failed {
		hit := newHit(aftermath(st, last), "Made the same %s call %d times and got the same error.", toolName(last), len(calls))
		hit.citeFailures(calls...)
		return hit
	}
	hit := newHit(slight, "Made the same %s call %d times and got the same result.", toolName(last), len(calls))
	if len(calls) >= minUselessRepeats && last.Action < story.Run && !wasAskedToRepeat(st, last) { // running code again is a way to test it
		hit.Strength = notable
		if st.LastSuccess <= last.Index && !last.HandsOver() { // nothing came of it
			hit.Strength = serious
		}
	}
	for _, call := range calls {
		hit.citeCall(call)
		hit.Events = append(hit.Events, call.Result.ID)
	}
	return hit
}
