package signals

import (
	"slices"

	"github.com/vitals/vitals/scoring/signals/internal/story"
)

var callCycle = Signal{
	Name: "call_cycle", Title: "Went round in circles",
	Topic: Stuck, Tier: Precise, Blame: Agent, Points: 44,
	About:   "The same two to four calls came round three or more times, with the same results.",
	Example: "Install version 2, the build fails; install version 3, the build fails; and again.",
	Advice:  "Stop the agent, and name the two things that it must reconcile.",
	detect:  detectCallCycles,
}

const (
	maxCycleLength = 4
	minLaps        = 3
)

func detectCallCycles(st *story.Story) []Hit {
	var hits []Hit
	for _, turn := range st.Turns {
		calls := slices.DeleteFunc(slices.Clone(turn.Calls), func(call *story.Call) bool { return call.Result == nil || call.Action == story.Aside })
		exchanges := make([]uint64, len(calls))
		for i, call := range calls {
			exchanges[i] = call.Exchange()
		}
		for length := 2; length <= maxCycleLength; length++ {
			for start := 0; start+length < len(calls); {
				end := start + length
				for end < len(calls) && exchanges[end] == exchanges[end-length] {
					end++
				}
				lap := calls[start : start+length]
				if end-start >= minLaps*length && !repeatsItself(exchanges[start:start+length]) && !slices.ContainsFunc(lap, (*story.Call).IsPoll) {
					hits = append(hits, cycleHit(st, calls[start:end], length))
				}
				start = end - length + 1
			}
		}
	}
	return hits
}

// repeatsItself is true of a lap that is really a shorter one.
func repeatsItself(lap []uint64) bool {
	half := len(lap) / 2
	return slices.Min(lap) == slices.Max(lap) || slices.Equal(lap[:half], lap[half:])
}

func cycleHit(st *story.Story, calls []*story.Call, length int) Hit {
	hit := newHit(serious, "Went %d times round the same %d calls, with the same results.", len(calls)/length, length)
	if st.LastSuccess > calls[len(calls)-1].Index {
		hit.Strength = slight
	}
	for _, call := range calls[len(calls)-length:] {
		if call.Failed && !call.Recovered {
			hit.Strength = max(hit.Strength, aftermath(st, call))
		}
	}
	for _, call := range calls {
		hit.citeCall(call)
		hit.Events = append(hit.Events, call.Result.ID)
	}
	return hit
}
