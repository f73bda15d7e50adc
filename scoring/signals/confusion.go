package signals

import (
	"fmt"

	"github.com/vitals/vitals/scoring/signals/internal/story"
)

var confusion = Signal{
	Name: "confusion", Title: "The person couldn't follow",
	Topic: Person, Tier: Weak, Blame: Agent, Points: 8,
	About:   "The person said that an answer made no sense, or didn't answer the question.",
	Example: `"What do you mean? That makes no sense."`,
	Advice:  "Tell the agent who its reader is, and ask for the answer first.",
	detect:  detectConfusion,
}

func detectConfusion(st *story.Story) []Hit {
	var hit Hit
	for _, turn := range st.Turns {
		if said := turn.Reaction.Confusion; said != nil {
			hit.cite(&st.Events[turn.Request], said.Text)
		}
	}
	n := len(hit.Events)
	if n == 0 {
		return nil
	}
	hit.Strength, hit.Summary = saturating(float64(n), 1), fmt.Sprintf("The person couldn't follow the agent %s.", times(n))
	return one(hit)
}
