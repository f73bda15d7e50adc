package signals

import (
	"slices"

	"github.com/vitals/vitals/scoring/internal/shell"
	"github.com/vitals/vitals/scoring/signals/internal/prose"
	"github.com/vitals/vitals/scoring/signals/internal/story"
)

// aftermath weighs a run of trouble by what came of it. Trouble that was put
// right, or worked around, is normal work.
func aftermath(st *story.Story, last *story.Call) float64 {
	movedOn := st.LastSuccess > last.Index
	switch {
	case last.Recovered, last.IsCheck() && isExplained(st.Turns[last.Turn]), wasTheAim(st.Turns[last.Turn]),
		wasProvoked(st, last), wasAskedToRepeat(st, last):
		return slight
	case movedOn && last.IsCheck():
		return notable // changed more, but the check was never seen to pass
	case movedOn, !last.Acts() && st.Turns[last.Turn].Answer() != nil && last.Turn < len(st.Turns)-1:
		return slight
	}
	return serious
}

// isExplained reports whether the agent's closing messages show that a failing
// check is expected or is not its doing.
func isExplained(turn *story.Turn) bool {
	const closing, lastCalls = 4, 6
	if turn.Answer() != nil && slices.ContainsFunc(turn.Calls[max(len(turn.Calls)-lastCalls, 0):], failsWithoutChange) {
		return true
	}
	for _, reply := range turn.Replies[max(len(turn.Replies)-closing, 0):] {
		if explanations.In(reply.Text) != nil {
			return true
		}
	}
	return false
}

// wasTheAim reports whether the agent's answer says that refusals are what it was checking for.
func wasTheAim(turn *story.Turn) bool {
	return turn.Answer() != nil && !story.Edited(turn.Calls) && asIntended.UndeniedIn(turn.Answer().Text) != nil
}

var asIntended = prose.NewPhrases(`
	as expected|intended|designed; as it|they should; correctly reject*|refus*|den*|block*|fail*; como _ esperad*; comme prevu; wie erwartet; как ожидалось; 符合预期; 期待通り`)

// failsWithoutChange is true of a failing check of the code as it was before.
func failsWithoutChange(call *story.Call) bool {
	return call.IsCheck() && call.Failed && slices.ContainsFunc(call.Commands, func(command shell.Command) bool {
		return command.Program == "git" && slices.Contains([]string{"stash", "worktree"}, command.Subcommand())
	})
}

var explanations = prose.NewPhrases(`
	preexisting|unrelated|flaky; pre existing; not related|caused|introduced; already fail*|broken|red; known _ failure*|issue|issues|error; the known; existing failure*|error*|warning*
	fail* _ before|without my|the|this|these|our; fail*|red|broken _ on main|master; on untouched|clean|unmodified main|master|checkout; base branch; with and without; fail* _ as expected|intended; expected _ to fail; expected failure*; as expected _ fail*|red
	preexistente*|preexistant*; no|nao _ relacionad*; ya fallaba*; ja falhava*; sans rapport; deja _ echec; echouai* deja; schon vorher; bereits vorher|zuvor; unabhangig von; nichts _ zu tun
	не связан*; и раньше; 无关; 之前就; 原本就; 無関係; 以前から; 既存の; 무관; 기존`)

// ranCode reports whether any code ran well. Where the test runner isn't
// installed, that is the check.
func ranCode(calls []*story.Call) bool {
	return slices.ContainsFunc(calls, func(call *story.Call) bool { return call.Action >= story.Run && call.Succeeded() })
}

// isNearEnd reports whether the session had at most one more request after this turn.
func isNearEnd(st *story.Story, turn int) bool { return turn >= len(st.Turns)-2 }

// requestOf parses the start of a turn's request, whoever wrote it.
func requestOf(st *story.Story, turn *story.Turn) prose.Text {
	const maxBytes = 2000
	if turn.Request < 0 {
		return nil
	}
	return prose.Parse(prose.Head(st.Events[turn.Request].Text, maxBytes))
}
