package signals

import (
	"slices"

	"github.com/vitals/vitals/scoring/session"
	"github.com/vitals/vitals/scoring/signals/internal/story"
)

var providerError = Signal{
	Name: "provider_error", Title: "Ended on a provider error",
	Topic: Ending, Tier: Precise, Blame: Environment, Points: 42,
	About:   "The model's provider returned an error, and the agent never answered again. An error that a retry got past doesn't count.",
	Example: `"API Error: 529 Overloaded" comes halfway through a rename.`,
	Advice:  "Resume the session once the provider is back, and check for half-finished changes.",
	detect:  detectProviderError,
}

func detectProviderError(st *story.Story) []Hit {
	start := len(st.Events)
	for start > 0 && !slices.Contains([]session.Kind{session.Assistant, session.ToolCall}, st.Events[start-1].Kind) {
		start--
	}
	hit := newHit(serious, "Ended on a provider error.")
	for i := start; i < len(st.Events); i++ {
		if e := &st.Events[i]; e.Kind == session.ProviderError {
			hit.citeEvent(e)
			hit.Error = story.ErrorKind(e.Text)
		}
	}
	if len(hit.Events) == 0 {
		return nil
	}
	if turn := st.LastTurn(); !turn.Worked() && turn.Reaction.Approval != nil && turn.Said.Length() <= 5 {
		hit.Strength = slight // all that was lost is "you're welcome"
	}
	if len(st.Calls) > 0 && st.Calls[len(st.Calls)-1].Result != nil { // the failure that it had no chance to mend
		hit.Events = append(hit.Events, st.Calls[len(st.Calls)-1].Result.ID)
	}
	return one(hit)
}
