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
		end := start + 1
		for end < len(st.Turns) && asksAgain(st.Turns[end-1], st.Turns[end]) {
			end++
		}
		if n := end - start; n >= 2 {
			hit := newHit(slight*min(float64(n-1), 2)/2, "The person asked for the same thing %s.", times(n))
			if n >= 3 && wentUnheard(st.Turns[start:end]) {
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
	return shared >= 2 && 10*shared >= 4*min(len(before), len(now)) && before.Likeness(now) >= 0.2
}

// wentUnheard tells repeats from follow-up questions on one topic, and from
// several requests of one pattern.
func wentUnheard(turns []*story.Turn) bool {
	core, followUps := turns[0].Said.Topics(), 0
	for i, turn := range turns[1:] {
		topics := turn.Said.Topics()
		likeness := turns[i].Said.Topics().Likeness(topics)
		insists := turn.Reaction.IsComplaint() && !turn.Reaction.Persisting || turn.Reaction.Confusion != nil || insistence.In(turn.Said) != nil
		if insists && likeness >= 0.3 || likeness > 0.85 && len(turns[i].Calls) == 0 {
			return true
		}
		// An answer that takes up what is new in a question has heard it.
		if answer := turn.Answer(); answer != nil {
			taken := topics.Common(answer.Text.Topics())
			if len(taken) > taken.Shared(turns[i].Said.Topics()) {
				followUps++
			}
		}
		core = core.Common(topics)
	}
	// No answer so much as touched on all that each request had in it.
	return 2*followUps < len(turns)-1 && len(core) >= 2 && len(turns) >= 4 && !slices.ContainsFunc(turns, func(turn *story.Turn) bool {
		return len(turn.Calls) > 0 || turn.Answer() != nil && core.Shared(turn.Answer().Text.Topics()) == len(core)
	})
}

var insistence = prose.NewPhrases(`
	^ again; ask* again; i mean|meant; im|am asking; i asked; my question; let me rephrase; in other words; ^ no $; once more
	me refiero; quiero decir; repito; je repete; je veux dire; ich meine; nochmal; noch einmal; еще раз; я спрашиваю; 我是说; 我问的是; 再问; もう一度; 다시`)
