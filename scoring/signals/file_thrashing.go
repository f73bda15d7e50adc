package signals

import "github.com/vitals/vitals/scoring/signals/internal/story"

var fileThrashing = Signal{
	Name: "file_thrashing", Title: "Thrashed one file",
	Topic: Stuck, Tier: Precise, Blame: Agent, Points: 42,
	About:   "One file was edited five or more times, and each edit was followed by a failing run. It costs little where a run then passed.",
	Example: "parser.py is rewritten seven times, and the tests fail in a new way each time.",
	Advice:  "Have the agent go back to the last good state and make a plan before it edits again.",
	detect:  detectThrashing,
}

const minFailedRounds = 5

func detectThrashing(st *story.Story) []Hit {
	var hits []Hit
	var file string
	var failures []*story.Call // one for each round of editing the file
	edited := false
	endRun := func() {
		if len(failures) >= minFailedRounds {
			hit := newHit(aftermath(st, failures[len(failures)-1]), "Edited %s %d times, and the run failed after each.", fileName(file), len(failures))
			hit.citeFailures(failures...)
			hits = append(hits, hit)
		}
		failures = nil
	}

	for _, call := range st.Calls {
		if call.Changed() {
			if call.File != file {
				endRun()
			}
			file, edited = call.File, true
		}
		switch {
		case call.Action < story.Run:
		case call.Failed && edited:
			failures, edited = append(failures, call), false
		case call.Succeeded() && (len(failures) == 0 || call.Action >= failures[len(failures)-1].Action):
			endRun()
		}
	}
	endRun()
	return hits
}
