package signals

import (
	"slices"

	"github.com/vitals/vitals/scoring/signals/internal/story"
)

var failureStreak = Signal{
	Name: "failure_streak", Title: "A run of failed tool calls",
	Topic: Tools, Tier: Precise, Blame: Agent, Points: 42,
	About:   "Four or more calls failed, and nothing got done between them. It costs little where the work then went on.",
	Example: "Six edits in a row miss the file's text, and the change is never made.",
	Advice:  "Read the first error of the run: the later ones usually follow from it.",
	detect:  detectFailureStreaks,
}

const minStreak = 4

func detectFailureStreaks(st *story.Story) []Hit {
	var hits []Hit
	for _, calls := range failureStreaks(st.Calls) {
		if attempts(calls) < minStreak {
			continue
		}
		last := calls[len(calls)-1]
		tool := toolName(last)
		if slices.ContainsFunc(calls, func(call *story.Call) bool { return call.Tool != last.Tool }) {
			tool = "tool"
		}
		hit := newHit(aftermath(st, last), "%d %s calls in a row failed.", len(calls), tool)
		hit.citeFailures(calls...)
		hits = append(hits, hit)
	}
	return hits
}

// failureStreaks ends a streak at a success. A look around between two failed
// actions is no success, but one between two failed looks is.
func failureStreaks(calls []*story.Call) [][]*story.Call {
	streaks := [][]*story.Call{nil}
	for _, call := range calls {
		streak := &streaks[len(streaks)-1]
		switch {
		case call.Failed && !call.IsPoll():
			*streak = append(*streak, call)
		case !call.Succeeded() || call.Action <= story.Wait || len(*streak) == 0:
		case call.Acts() || !(*streak)[len(*streak)-1].Acts():
			streaks = append(streaks, nil)
		}
	}
	return streaks
}

// attempts counts calls that were made together as one: the agent had not yet
// seen the first one fail.
func attempts(calls []*story.Call) int {
	n := 0
	for i, call := range calls {
		if i == 0 || !call.InParallel {
			n++
		}
	}
	return n
}
