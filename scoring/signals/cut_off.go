package signals

import (
	"slices"

	"github.com/vitals/vitals/scoring/internal/shell"
	"github.com/vitals/vitals/scoring/session"
	"github.com/vitals/vitals/scoring/signals/internal/story"
)

var cutOff = Signal{
	Name: "cut_off", Title: "Cut off in mid-work",
	Topic: Ending, Tier: Precise, Blame: Environment, Points: 39,
	About: "The log ends while the agent is working, and nobody stopped it. A session that is still running looks the same, " +
		"so this costs much only where a call never returned.",
	Example: "Two of five files are edited, a test run starts, and the log ends.",
	Advice:  "Resume the session, or check for half-finished changes.",
	detect:  detectCutOff,
}

func detectCutOff(st *story.Story) []Hit {
	turn := st.LastTurn()
	if len(turn.Calls) == 0 || turn.Answer() != nil || turn.ProviderFailed {
		return nil
	}
	last := turn.Calls[len(turn.Calls)-1]
	if turn.Interrupt > last.Index || last.Ended(session.Rejected) || last.Ended(session.Interrupted) || last.Finishes() || last.HandsOver() || last.AsksPerson() {
		return nil
	}

	check := story.LastCheck(turn.Calls)
	midChange := story.Edited(turn.Calls) && (last.Action == story.Edit || !last.Acts() && (check == nil || check.Failed))

	var hit Hit
	switch {
	case isPublishing(last):
		return nil
	case last.Result == nil && (midChange || story.Edited(turn.Calls) && (check == nil || check.Failed)):
		hit = newHit(serious, "Cut off in the middle of its changes.")
	case last.Result == nil && len(st.Calls) > 1:
		hit = newHit(notable, "The log ends on a %s call that never returned.", toolName(last))
	case midChange && last.Action == story.Edit && len(last.Commands) == 0:
		hit = newHit(notable, "The log ends after an edit, with no check and no answer.")
	default:
		hit = newHit(slight, "The log ends after a tool call, with no answer.")
	}
	hit.citeCall(last)
	if last.Result != nil {
		hit.Events = append(hit.Events, last.Result.ID)
	}
	return one(hit)
}

// isPublishing is true of a commit or a push. The work is over by then, and
// git hooks that save the log do so before the call returns.
func isPublishing(call *story.Call) bool {
	return slices.ContainsFunc(call.Commands, func(command shell.Command) bool {
		return command.Program == "git" && (command.Subcommand() == "commit" || command.Subcommand() == "push")
	})
}
