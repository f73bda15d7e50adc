package signals

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/vitals/vitals/scoring/signals/internal/prose"
	"github.com/vitals/vitals/scoring/signals/internal/story"
)

// wasProvoked reports whether a failure was a negative check: a refusal that the
// person asked to have confirmed, or the error that the agent had just added.
func wasProvoked(st *story.Story, failed *story.Call) bool {
	turn := st.Turns[failed.Turn]
	if turn.Answer() == nil || failed.IsCheck() {
		return false
	}
	if failed.Action == story.Run && passedSinceEdit(turn.Calls, story.Run) && addedMessage(turn.Calls, failed.Error) {
		return true
	}
	return refused.In(prose.Parse(failed.Error)) != nil && slices.ContainsFunc(requestOf(st, turn), func(sentence prose.Sentence) bool {
		return proofWanted.Matches(&sentence) && refused.Matches(&sentence)
	})
}

var (
	proofWanted = prose.NewPhrases(`verify|confirm|prove; check|test|show|ensure that; make sure; verifica*|verifi*|comprueba|bestatig*|убедись; 验证; 确认`)
	refused     = prose.NewPhrases(`
		cannot|cant|denied|denies|reject*|refus*|blocked|forbidden|unauthorized|401|403; can not; not allowed|permitted|able; no puede; ne peut pas; не может; 不能; 拒绝`)
)

// addedMessage reports whether an edit put this error's text into existing code.
// A script that is written whole may only be reporting that the work is wrong.
func addedMessage(calls []*story.Call, line string) bool {
	const minBytes = 12
	for part := range strings.SplitSeq(line, ": ") {
		if len(part) < minBytes || !strings.Contains(part, " ") {
			continue
		}
		for _, call := range calls {
			if call.Changed() && slices.ContainsFunc(call.Changes, func(change story.Change) bool {
				return !change.Whole && !story.IsTest(change.File) && strings.Contains(change.New, part) && !strings.Contains(change.Old, part)
			}) {
				return true
			}
		}
	}
	return false
}

// passedSinceEdit reports whether the code as it stands has had a good run of
// at least this kind.
func passedSinceEdit(calls []*story.Call, kind story.Action) bool {
	for _, call := range slices.Backward(calls) {
		if call.Action >= kind && call.Succeeded() {
			return true
		}
		if call.Changed() {
			break
		}
	}
	return false
}

// isElsewhere reports whether a linter objects only to files that the agent left
// alone, while the tests pass and the answer says so.
func isElsewhere(turn *story.Turn, failed *story.Call) bool {
	if failed.Action != story.Build || turn.Answer() == nil || !passedSinceEdit(turn.Calls, story.Test) || !namesFailure(turn.Answer(), failed) {
		return false
	}
	return !slices.ContainsFunc(turn.Calls, func(call *story.Call) bool {
		return call.Changed() && strings.Contains(failed.Output(), path.Base(call.File))
	})
}

// wasAskedToRepeat reports whether the person asked for the call to be made this often.
func wasAskedToRepeat(st *story.Story, last *story.Call) bool {
	turn := st.Turns[last.Turn]
	sentence := repeatsWanted.UndeniedIn(requestOf(st, turn))
	if sentence == nil || turn.Answer() == nil || story.Edited(turn.Calls) {
		return false
	}
	wanted, made := 0, 0
	for _, word := range sentence.Words {
		n, _ := strconv.Atoi(strings.TrimSuffix(word, "x")) // 0 for any other word
		wanted = max(wanted, n, countWords[word])
	}
	for _, call := range turn.Calls {
		if call.Input == last.Input {
			made++
		}
	}
	return made <= wanted
}

var (
	repeatsWanted = prose.NewPhrases(`run|rerun|repeat|try|retry|call|execute|ejecuta*|execut*|lance*|fuhr*|запусти* _ times|veces|vezes|fois|mal|раз`)
	countWords    = map[string]int{"four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9, "ten": 10, "twenty": 20, "few": 5, "several": 8}
)
