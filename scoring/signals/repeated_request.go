package signals

import (
	"slices"

	"github.com/vitals/vitals/scoring/signals/internal/prose"
	"github.com/vitals/vitals/scoring/signals/internal/story"
)

var repeatedRequest = Signal{
	Name: "repeated_request", Title: "The person had to ask again",
	Topic: Person, Tier: Precise, Blame: Agent, Points: 41,
	About: "The person asked for the same thing again, in the same or other words, and the agent had done nothing about it in between. " +
		"It is found by shared words, in any language.",
	Example: `"How do I export invoices as CSV?" – "I mean exporting the invoices to a CSV file." – "CSV export of invoices: how?"`,
	Advice:  "Check whether the agent has the tool or the knowledge for this request.",
	detect:  detectRepeatedRequests,
}

func detectRepeatedRequests(st *story.Story) []Hit {
	var hits []Hit
	for start := 0; start < len(st.Turns); {
		end, unheard := start+1, 0
		for ; end < len(st.Turns) && asksAgain(st.Turns[end-1], st.Turns[end]); end++ {
			if wentUnheard(st.Turns[end-1], st.Turns[end]) {
				unheard++
			}
		}
		if n := end - start; n >= 2 {
			hit := newHit(slight*min(float64(n-1), 2)/2, "The person asked for the same thing %s.", times(n))
			if n >= 3 && unheard > 0 {
				if hit.Strength = notable; isNearEnd(st, end-1) && st.LastSuccess < st.Turns[end-1].Request {
					hit.Strength = serious
				}
			}
			for _, turn := range st.Turns[start:end] {
				hit.citeEvent(&st.Events[turn.Request])
			}
			hits = append(hits, hit)
		}
		start = end
	}
	return hits
}

func asksAgain(previous, turn *story.Turn) bool {
	acted := slices.ContainsFunc(previous.Calls, func(call *story.Call) bool { return call.Acts() && call.Succeeded() })
	if previous.Answer() == nil || turn.Reaction.Approval != nil || acted && !turn.Reaction.IsComplaint() {
		return false
	}
	before, now := previous.Said.Topics(), turn.Said.Topics()
	shared := before.Shared(now)
	return shared >= 2 && 10*shared >= 6*min(len(before), len(now)) && before.Likeness(now) >= 0.3
}

// wentUnheard tells a repeat from the next of several requests of one pattern.
func wentUnheard(previous, turn *story.Turn) bool {
	if turn.Reaction.IsComplaint() || turn.Reaction.Confusion != nil || insistence.In(turn.Said) != nil || previous.Said.Topics().Likeness(turn.Said.Topics()) > 0.85 {
		return true
	}
	// The answer didn't even touch on what was asked.
	asked := previous.Said.Topics()
	return len(previous.Calls) == 0 && 3*asked.Shared(previous.Answer().Text.Topics()) < len(asked) && previous.Answer().Text.Length() >= 8
}

var insistence = prose.NewPhrases(`
	^ again; ask* again; i mean|meant; im|am asking; i asked; my question; let me rephrase; in other words; ^ no $; once more
	me refiero; quiero decir; repito; je repete; je veux dire; ich meine; nochmal; noch einmal; еще раз; я спрашиваю; 我是说; 我问的是; 再问; もう一度; 다시`)
