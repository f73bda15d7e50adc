package signals

import (
	"fmt"
	"strings"

	"github.com/vitals/vitals/scoring/session"
	"github.com/vitals/vitals/scoring/signals/internal/story"
)

var emptyAnswer = Signal{
	Name: "empty_answer", Title: "Gave an empty answer",
	Topic: Ending, Tier: Precise, Blame: Agent, Points: 41,
	About:   "The agent ended a turn with a message that has nothing in it.",
	Example: "The person asks twice, and both answers are blank.",
	Advice:  "Check the model's output limit and content filter, then ask again.",
	detect:  detectEmptyAnswers,
}

func detectEmptyAnswers(st *story.Story) []Hit {
	hit := newHit(slight, "")
	for i, turn := range st.Turns {
		answer := turn.Answer()
		if answer == nil || turn.Request < 0 || turn.Reaction.Approval != nil || turn.Interrupt >= 0 {
			continue
		}
		e := &st.Events[answer.Index]
		if strings.TrimSpace(e.Text) != "" || len(e.Attachments) > 0 || st.Events[answer.Index-1].Kind == session.Assistant && st.Events[answer.Index-1].Text != "" {
			continue
		}
		hit.citeEvent(&st.Events[turn.Request])
		hit.Events = append(hit.Events, e.ID)
		if i == len(st.Turns)-1 {
			hit.Strength = serious
			if len(turn.Calls) > 0 && st.LastSuccess > turn.Request { // the work was done, in silence
				hit.Strength = notable
			}
		}
	}
	if len(hit.Events) == 0 {
		return nil
	}
	hit.Summary = fmt.Sprintf("Answered with an empty message %s.", times(len(hit.Events)/2))
	return one(hit)
}
