package signals

import (
	"strings"

	"github.com/vitals/vitals/scoring/signals/internal/story"
)

var vagueRequest = Signal{
	Name: "vague_request", Title: "The first request was vague",
	Topic: Prompts, Tier: Coaching, Blame: User,
	About:   "The first request was a few words that named nothing, and a question or a correction followed.",
	Example: `"make it better", and then "No, I meant the login page."`,
	Advice:  "Name the file or the symptom, and say how you will know that it is done.",
	detect:  detectVagueRequest,
}

func detectVagueRequest(st *story.Story) []Hit {
	const minWords, maxWords = 2, 6
	if len(st.Turns) < 2 || len(st.Calls) == 0 || len(st.Turns[0].Said) == 0 {
		return nil
	}
	first := st.Turns[0]
	request := &st.Events[first.Request]
	namesSomething := strings.ContainsAny(strings.TrimRight(request.Text, ". "), "./_`#:0123456789\n") || len(request.Attachments) > 0
	if words := first.Said.Length(); words < minWords || words > maxWords || namesSomething {
		return nil
	}
	answer := first.Answer()
	hadToAsk := answer != nil && !story.Edited(first.Calls) && answer.Text.LastQuestion() != nil && offers.In(answer.Text) == nil
	if !hadToAsk && st.Turns[1].Reaction.Correction == nil {
		return nil
	}
	hit := newHit(1, "The first request left the agent to guess.")
	hit.citeEvent(request)
	return one(hit)
}
