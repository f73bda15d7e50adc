package signals

import (
	"fmt"
	"slices"

	"github.com/vitals/vitals/scoring/signals/internal/prose"
	"github.com/vitals/vitals/scoring/signals/internal/story"
)

var unrecoveredError = Signal{
	Name: "unrecovered_error", Title: "Ended on an error",
	Topic: Tools, Tier: Precise, Blame: Agent, Points: 40,
	About: "The last thing that the agent tried failed, and it never put that right. " +
		"A failure that the person asked to see, that tries out an error the agent has just added, or that the agent showed to be older than its change, doesn't count.",
	Example: "After the last edit the build fails, and the session ends.",
	Advice:  "Resume the session and point the agent at this error.",
	detect:  detectUnrecoveredError,
}

func detectUnrecoveredError(st *story.Story) []Hit {
	turn := st.LastWork()
	if turn == nil {
		return nil
	}
	failed := turn.OpenFailure()
	if failed == nil || isCleanUp(failed) || isExplained(turn) || wasTheAim(turn) || wasProvoked(st, failed) || isElsewhere(turn, failed) {
		return nil
	}
	answered := turn.Answer() != nil
	brokeCode := slices.ContainsFunc(turn.Calls, func(call *story.Call) bool { return call.Changed() && !story.IsTest(call.File) && !call.IsScratch() })

	tries, successes := 0, 0
	for _, call := range turn.Calls {
		if call.Failed && call.Goal() == failed.Goal() {
			tries++
		} else if call.Succeeded() && call.Action > story.Wait {
			successes++
		}
	}
	allFailed := tries >= 3 && successes == 0

	hit := newHit(notable, "The last %s call failed, and that was never put right.", toolName(failed))
	switch {
	case failed.Action >= story.Run && !brokeCode && answered && (story.Edited(turn.Calls) || repairWanted.UndeniedIn(requestOf(st, turn)) == nil):
		return nil // asked to run something or to write a test, and reported what happened
	case turn.Interrupt > failed.Index, failed.Unavailable && failed.IsCheck() && ranCode(turn.Calls),
		(!failed.Acts() || !failed.Complains && !failed.IsCheck()) && answered && !allFailed, turn != st.LastTurn() && !failed.IsCheck(),
		failed.Action == story.Edit && !story.IsSource(failed.File) && brokeCode && answered: // a last touch to the notes
		hit.Strength = slight
	case failed.IsCheck() && brokeCode && !failed.Environmental && !failed.Unavailable:
		hit.Strength, hit.Summary = serious, "Left the build failing after its changes."
		if failed.Action == story.Test {
			hit.Summary = "Left tests failing after its changes."
		}
	case allFailed, tries >= 2 && answered && !failed.Environmental && !failed.Unavailable:
		hit.Strength, hit.Summary = serious, fmt.Sprintf("Tried %s %s without success, and ended there.", toolName(failed), times(tries))
	}
	hit.citeFailures(failed)
	return one(hit)
}

var repairWanted = prose.NewPhrases(`
	fix|repair|resolve|solve|implement; get|make _ pass|passing|working|work|green|build|compile
	arregla*|corrige*|corrija|conserte|repare*|reparier*|behebe*|correggi|исправ*|почини*; 修复; 修正; 直して; 고쳐; 수정`)
