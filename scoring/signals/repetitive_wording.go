package signals

import "github.com/vitals/vitals/scoring/signals/internal/story"

var repetitiveWording = Signal{
	Name: "repetitive_wording", Title: "Kept saying the same things",
	Topic: Stuck, Tier: Weak, Blame: Agent, Points: 6,
	About:   "Much of what the agent wrote repeats its earlier messages, as it does when a conversation doesn't move on.",
	Example: "The same explanation comes back in four answers, in nearly the same words.",
	Advice:  "Start a fresh session with a summary of where things stand.",
	detect:  detectRepetitiveWording,
}

const (
	// A name or a path is bound to come up again.
	minRepeatedRuns = 3
	usualShare      = 0.07
	// A message is compared with so many before it, or length alone would count as repetition.
	repetitionWindow = 20
)

func detectRepetitiveWording(st *story.Story) []Hit {
	lastSeen := map[uint64]int{}
	total, repeated := 0, 0
	var worst *story.Reply
	worstRepeated := 0
	for i, reply := range st.Replies {
		runs, again := reply.Text.Runs(), 0
		for _, run := range runs {
			if at, seen := lastSeen[run]; seen && i-at <= repetitionWindow {
				again++
			}
			lastSeen[run] = i
		}
		total, repeated = total+len(runs), repeated+again
		if again > worstRepeated {
			worst, worstRepeated = reply, again
		}
	}
	share := float64(repeated) / float64(max(total, 1))
	if repeated < minRepeatedRuns || share <= usualShare {
		return nil
	}
	hit := newHit(min(1, 2*(share-usualShare)), "%.0f%% of the agent's wording repeats its earlier messages.", 100*share)
	hit.citeEvent(&st.Events[worst.Index])
	return one(hit)
}
