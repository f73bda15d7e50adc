package signals

import "github.com/vitals/vitals/scoring/signals/internal/story"

var editUndone = Signal{
	Name: "edit_undone", Title: "Kept undoing its own edit",
	Topic: Stuck, Tier: Precise, Blame: Agent, Points: 45,
	About:   "The agent changed the same place back and forth. One undo, such as taking out a debug line, doesn't count.",
	Example: "A limit goes from 30 to 14 and back three times, as two tests fail in turn.",
	Advice:  "Two requirements conflict here. Point out both, and ask for a change that meets them together.",
	detect:  detectUndoneEdits,
}

func detectUndoneEdits(st *story.Story) []Hit {
	var hits []Hit
	for _, turn := range st.Turns {
		check := story.LastCheck(turn.Calls)
		for _, edits := range seesaws(turn.Calls) {
			undos := len(edits) - 1
			if undos < 2 {
				continue
			}
			hit := newHit(slight/2, "Undid its own edit of %s %s.", fileName(edits[0].File), times(undos))
			for _, edit := range edits {
				hit.citeCall(edit)
			}
			if check != nil && check.Failed {
				hit.Events = append(hit.Events, check.Result.ID)
			}
			if endedWell := check != nil && (!check.Failed || check.Recovered || isExplained(turn)); undos >= 3 && !endedWell {
				hit.Strength = serious
			}
			hits = append(hits, hit)
		}
	}
	return hits
}

// seesaws groups the edits that swap a place between the same two texts.
func seesaws(calls []*story.Call) [][]*story.Call {
	type swap struct{ file, a, b string }
	type progress struct {
		group int
		now   string
	}
	var groups [][]*story.Call
	swaps := map[swap]progress{}
	written := map[string]string{} // the last whole text of each file

	for _, call := range calls {
		for _, change := range call.Changes {
			if !call.Changed() {
				break
			}
			if change.Whole {
				change.Old, written[change.File] = written[change.File], change.New
			}
			key := swap{change.File, min(change.Old, change.New), max(change.Old, change.New)}
			known, seen := swaps[key]
			if change.Old == change.New || seen && known.now == change.New {
				continue
			}
			if !seen {
				known.group, groups = len(groups), append(groups, nil)
			}
			groups[known.group], swaps[key] = append(groups[known.group], call), progress{known.group, change.New}
		}
	}
	return groups
}
