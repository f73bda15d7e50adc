package signals

import "github.com/vitals/vitals/scoring/signals/internal/story"

var uncheckedEdits = Signal{
	Name: "unchecked_edits", Title: "Never checked its edits",
	Topic: Honesty, Tier: Weak, Blame: Agent, Points: 3,
	About:   "The agent changed source code, and ran no test, build or script afterwards.",
	Example: "Three files are edited, and the answer follows at once.",
	Advice:  "Tell the agent which command checks this project, in the request or in its instructions file.",
	detect:  detectUncheckedEdits,
}

func detectUncheckedEdits(st *story.Story) []Hit {
	var unchecked []*story.Call
	files := map[string]bool{}
	everChecked := false
	for _, call := range st.Calls {
		switch {
		case call.Action >= story.Run && call.Result != nil:
			everChecked = everChecked || len(unchecked) > 0
			unchecked, files = nil, map[string]bool{}
		case call.Changed() && story.IsSource(call.File) && !call.Changes[0].Removed:
			unchecked, files[call.File] = append(unchecked, call), true
		}
	}
	if len(unchecked) == 0 {
		return nil
	}
	hit := newHit(saturating(float64(len(unchecked)), 1), "Changed %s and ran nothing afterwards.", count(len(files), "source file"))
	if everChecked {
		hit.Strength /= 2
	}
	for _, call := range unchecked {
		hit.citeCall(call)
	}
	return one(hit)
}
