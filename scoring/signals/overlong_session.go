package signals

import (
	"fmt"

	"github.com/vitals/vitals/scoring/session"
	"github.com/vitals/vitals/scoring/signals/internal/story"
)

var overlongSession = Signal{
	Name: "overlong_session", Title: "The session should have been split",
	Topic: Prompts, Tier: Coaching, Blame: User,
	About:   "The session ran through three or more compactions, or forty or more requests. Each summary loses detail.",
	Example: "One session fixes a bug, writes a feature and sets up CI, and is compacted four times.",
	Advice:  "Start a new session for each task, with a short note of what came before.",
	detect:  detectOverlongSession,
}

func detectOverlongSession(st *story.Story) []Hit {
	const manyCompactions, manyRequests = 3, 40
	var hit Hit
	for i := range st.Events {
		if st.Events[i].Kind == session.Compaction {
			hit.citeEvent(&st.Events[i])
		}
	}
	switch {
	case len(hit.Events) >= manyCompactions:
		hit.Summary = fmt.Sprintf("The context was compacted %d times.", len(hit.Events))
	case len(st.Turns) >= manyRequests:
		hit.Summary = fmt.Sprintf("One session carried %d requests.", len(st.Turns))
		hit.citeEvent(&st.Events[st.LastTurn().Request])
	default:
		return nil
	}
	hit.Strength = 1
	return one(hit)
}
