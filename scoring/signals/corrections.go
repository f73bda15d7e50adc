package signals

import (
	"cmp"
	"fmt"

	"github.com/vitals/vitals/scoring/signals/internal/story"
)

var corrections = Signal{
	Name: "corrections", Title: "Had to be corrected repeatedly",
	Topic: Person, Tier: Precise, Blame: Agent, Points: 44,
	About: "The person said again and again that the work was wrong or still didn't work, or the agent admitted as much. " +
		"One correction is normal, and a bug report in the first message is none.",
	Example: `"No, only the checkout button." – "That's not what I asked for." – "I told you three times."`,
	Advice:  "After two corrections, start a fresh session with the requirement and an example in the first message.",
	detect:  detectCorrections,
}

// Corrections that are further apart are about different things.
const maxTurnsBetweenCorrections = 2

func detectCorrections(st *story.Story) []Hit {
	var hits []Hit
	var hit Hit
	firm, last, firstRedo := 0, 0, redoneUntilLeaving(st)
	endRun := func() {
		n := len(hit.Events)
		if n == 0 {
			return
		}
		hit.Summary, hit.Strength = fmt.Sprintf("The person corrected the agent %s.", times(n)), slight*min(float64(n), 3)
		switch atEnd := isNearEnd(st, last); {
		case firm >= 3 && atEnd:
			hit.Strength = serious
		case firm >= 3, firm == 2 && atEnd:
			hit.Strength = notable
		case firm == 0:
			hit.Summary = fmt.Sprintf("The person said %s that it still didn't work.", times(n))
		}
		hits, hit, firm = append(hits, hit), Hit{}, 0
	}

	for i, turn := range st.Turns {
		reaction := turn.Reaction
		if i >= firstRedo { // where even "great" is sarcasm
			reaction.Correction, reaction.Persisting = cmp.Or(reaction.Correction, reaction.Parting, &turn.Said[0]), false
		}
		if !reaction.IsComplaint() {
			continue
		}
		if i-last > maxTurnsBetweenCorrections+1 {
			endRun()
		}
		// "Still no signal" is a step in troubleshooting, unless the agent had made a fix.
		if !reaction.Persisting || reaction.Anger != nil || story.Edited(st.Turns[i-1].Calls) {
			firm++
		}
		hit.cite(&st.Events[turn.Request], cmp.Or(reaction.Correction, reaction.Reminder, reaction.Anger).Text)
		last = i
	}
	endRun()
	return hits
}

// redoneUntilLeaving finds corrections that no word list would: the agent redid
// the same file turn after turn, and then the person objected and left. It
// returns the first of those turns, or the number of turns.
func redoneUntilLeaving(st *story.Story) int {
	last := st.LastTurn()
	if len(last.Calls) > 0 || last.Reaction.Parting == nil && last.Reaction.Anger == nil && last.Reaction.Correction == nil {
		return len(st.Turns)
	}
	first := len(st.Turns) - 1
	for first >= 2 && len(st.Turns[first-1].Said) > 0 && st.Turns[first-1].Reworks(st.Turns[first-2]) {
		first--
	}
	if len(st.Turns)-first < 3 {
		return len(st.Turns)
	}
	return first
}
