package signals

import (
	"fmt"

	"github.com/vitals/vitals/scoring/signals/internal/prose"
	"github.com/vitals/vitals/scoring/signals/internal/story"
)

var piecemealRequirements = Signal{
	Name: "piecemeal_requirements", Title: "Requirements came one at a time",
	Topic: Prompts, Tier: Coaching, Blame: User,
	About:   "Three or more afterthoughts each sent the agent back to a file that it had just changed.",
	Example: `"Oh, and sort it." – "Also add a header." – "One more thing: use semicolons."`,
	Advice:  "List the requirements together, or ask the agent to question you before it starts.",
	detect:  detectPiecemealRequirements,
}

func detectPiecemealRequirements(st *story.Story) []Hit {
	const minAfterthoughts = 3
	var hit Hit
	for i := 1; i < len(st.Turns); i++ {
		turn := st.Turns[i]
		if said := afterthoughts.In(turn.Said[:min(len(turn.Said), 2)]); said != nil && turn.Reworks(st.Turns[i-1]) {
			hit.cite(&st.Events[turn.Request], said.Text)
		}
	}
	if len(hit.Events) < minAfterthoughts {
		return nil
	}
	hit.Strength, hit.Summary = 1, fmt.Sprintf("%d requirements came after the work that they changed.", len(hit.Events))
	return one(hit)
}

var afterthoughts = prose.NewPhrases(`
	^ also|oh|actually|and|additionally; one more thing; i forgot; forgot to; should|must|needs also; also needs|has|should|must; by the way
	^ tambien|ademas|tambem|aussi|außerdem|anche|также; se me olvido; jai oublie; vergessen; ach ja; забыл*; 另外; 还有; 对了; 忘了; あと; それと; 그리고`)
