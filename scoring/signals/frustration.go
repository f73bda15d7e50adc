package signals

import "github.com/vitals/vitals/scoring/signals/internal/story"

var frustration = Signal{
	Name: "frustration", Title: "The person lost patience",
	Topic: Person, Tier: Precise, Blame: Agent, Points: 41,
	About:   "The person turned on the agent. Swearing out of delight, anger at a bug and anger in pasted text don't count.",
	Example: `"This is useless, I'll do it myself."`,
	Advice:  "Read the turns before this one for the instruction that the agent kept missing.",
	detect:  detectFrustration,
}

func detectFrustration(st *story.Story) []Hit {
	var hit Hit
	for i, turn := range st.Turns {
		if anger := turn.Reaction.Anger; anger != nil {
			hit.cite(&st.Events[turn.Request], anger.Text)
			hit.Summary, hit.Strength = "The person lost patience with the agent.", notable
			if isNearEnd(st, i) && st.LastSuccess < turn.Request {
				hit.Summary, hit.Strength = "The person lost patience with the agent and left.", serious
			}
		}
	}
	if len(hit.Events) == 0 {
		return nil
	}
	return one(hit)
}
