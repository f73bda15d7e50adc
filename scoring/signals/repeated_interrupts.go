package signals

import "github.com/vitals/vitals/scoring/signals/internal/story"

var repeatedInterrupts = Signal{
	Name: "repeated_interrupts", Title: "The person kept stopping the agent",
	Topic: Person, Tier: Precise, Blame: Agent, Points: 41,
	About:   "The person stopped the agent three or more times in close succession. One interrupt is ordinary steering.",
	Example: "Three turns in a row end with the person pressing Escape.",
	Advice:  "Ask for a plan first, and approve it before the agent starts.",
	detect:  detectRepeatedInterrupts,
}

const minInterrupts = 3

func detectRepeatedInterrupts(st *story.Story) []Hit {
	var runs [][]int // of turns
	for i, turn := range st.Turns {
		// Stopping before the agent began is fixing a typo; declining a plan is reviewing it.
		if turn.Interrupt < 0 || !turn.Worked() || len(turn.Calls) > 0 && turn.Calls[len(turn.Calls)-1].AsksPerson() {
			continue
		}
		if n := len(runs) - 1; n >= 0 && i-runs[n][len(runs[n])-1] <= 2 {
			runs[n] = append(runs[n], i)
		} else {
			runs = append(runs, []int{i})
		}
	}

	var hits []Hit
	for _, turns := range runs {
		if len(turns) < 2 {
			continue
		}
		hit := newHit(slight, "The person stopped the agent %s in close succession.", times(len(turns)))
		last := turns[len(turns)-1]
		if len(turns) >= minInterrupts {
			if hit.Strength = notable; isNearEnd(st, last) && st.LastSuccess < st.Turns[last].Interrupt {
				hit.Strength = serious
			}
		}
		for _, i := range turns {
			hit.citeEvent(&st.Events[st.Turns[i].Interrupt])
			if i+1 < len(st.Turns) { // what the person said to it
				hit.Events = append(hit.Events, st.Events[st.Turns[i+1].Request].ID)
			}
		}
		hits = append(hits, hit)
	}
	return hits
}
