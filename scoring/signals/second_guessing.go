package signals

import (
	"fmt"

	"github.com/vitals/vitals/scoring/signals/internal/prose"
	"github.com/vitals/vitals/scoring/signals/internal/story"
)

var secondGuessing = Signal{
	Name: "second_guessing", Title: "Kept doubting its approach",
	Topic: Stuck, Tier: Weak, Blame: Agent, Points: 4,
	About:   "Several of the agent's messages take back a step or guess at a cause.",
	Example: `"Wait, that can't be it. Maybe the cache? Let me try another approach."`,
	Advice:  "Check the result with care: the agent was unsure of its way there.",
	detect:  detectSecondGuessing,
}

func detectSecondGuessing(st *story.Story) []Hit {
	var hit Hit
	for _, reply := range st.Replies {
		// Only while it works: in an answer, a caveat is honest.
		if doubt := doubts.In(reply.Text); doubt != nil && reply != st.Turns[reply.Turn].Answer() {
			hit.cite(&st.Events[reply.Index], doubt.Text)
		}
	}
	n := len(hit.Events)
	if n < 2 {
		return nil
	}
	hit.Strength, hit.Summary = saturating(float64(n-1), 8), fmt.Sprintf("Doubted its approach in %d messages.", n)
	return one(hit)
}

var doubts = prose.NewPhrases(`
	^ wait|hmm|oops $; ^ actually; ^ but wait; maybe|perhaps|strange|weird|odd; it seems; not sure; on second thought; another|different approach; didnt|not work; my mistake
	^ espera|attends|warte|moment|стоп $; quizas|quiza|talvez|vielleicht|forse|возможно; peut etre; otro enfoque; autre approche; anderen ansatz; 等等; 也许; 换个; 待って; かもしれ; 아마`)
