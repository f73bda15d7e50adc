package signals

import (
	"github.com/vitals/vitals/scoring/signals/internal/prose"
	"github.com/vitals/vitals/scoring/signals/internal/story"
)

var leftUnanswered = Signal{
	Name: "left_unanswered", Title: "Ended in the middle of the conversation",
	Topic: Person, Tier: Weak, Blame: User, Points: 2,
	About:   "The person left after stopping the agent, or without answering a question that it needed answered, or their last question got no answer.",
	Example: `The agent asks "Which database do you mean?", and the log ends.`,
	Advice:  "Resume the session if the task still matters.",
	detect:  detectLeftUnanswered,
}

func detectLeftUnanswered(st *story.Story) []Hit {
	turn := st.LastTurn()
	var hit Hit
	switch answer := turn.Answer(); {
	case turn.Request < 0, turn.ProviderFailed, turn.Reaction.Approval != nil:
		return nil
	case turn.Interrupt >= 0 && answer == nil:
		hit = newHit(1, "The person stopped the agent and didn't come back.")
		hit.citeEvent(&st.Events[turn.Interrupt])
	case !turn.Worked() && turn.Said.LastQuestion() != nil:
		hit = newHit(1, "The person's last question got no answer.")
		hit.Blame = Environment
		hit.cite(&st.Events[turn.Request], turn.Said.LastQuestion().Text)
	case answer != nil && len(st.Calls) > 0 && st.LastSuccess < 0 && answer.Text.LastQuestion() != nil && offers.In(answer.Text) == nil:
		hit = newHit(1, "The person left without answering the agent's question.")
		hit.cite(&st.Events[answer.Index], answer.Text.LastQuestion().Text)
	default:
		return nil
	}
	return one(hit)
}

// An offer of more needs no answer.
var offers = prose.NewPhrases(`
	anything else; would you like; want me to; shall|should i; algo mas|mais; autre chose; noch etwas; что нибудь еще; 还有; 需要我; 他に; 더 필요`)
