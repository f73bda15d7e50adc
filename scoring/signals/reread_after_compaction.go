package signals

import (
	"fmt"

	"github.com/vitals/vitals/scoring/session"
	"github.com/vitals/vitals/scoring/signals/internal/story"
)

var rereadAfterCompaction = Signal{
	Name: "reread_after_compaction", Title: "Reread everything after a compaction",
	Topic: Context, Tier: Precise, Blame: Agent, Points: 40,
	About: "Right after its context was compacted, the agent read five or more files that it had read before. " +
		"It costs little unless that happens again and nothing gets done.",
	Example: "The summary leaves out what the files hold, so all eight are read again.",
	Advice:  "Compact at a natural break, and say what the summary must keep.",
	detect:  detectRereading,
}

func detectRereading(st *story.Story) []Hit {
	const minFiles, window = 5, 25 // calls
	var hits []Hit
	readIn := map[string]int{} // the number of the context in which each file was last read
	calls := st.Calls
	context, sinceCompaction := 1, 0
	var hit Hit
	endContext := func() {
		if n := len(hit.Events); n >= minFiles {
			hit.Strength, hit.Summary = slight, fmt.Sprintf("Read %d files again after a compaction.", n)
			hits = append(hits, hit)
		}
		hit, context, sinceCompaction = Hit{}, context+1, 0
	}

	for i := range st.Events {
		if st.Events[i].Kind == session.Compaction {
			endContext()
		}
		if len(calls) == 0 || calls[0].Index != i {
			continue
		}
		call := calls[0]
		calls, sinceCompaction = calls[1:], sinceCompaction+1
		if file := fileRead(call); file != "" {
			if earlier := readIn[file]; earlier > 0 && earlier < context && sinceCompaction <= window {
				hit.citeCall(call)
			}
			readIn[file] = context
		}
	}
	endContext()
	if len(hits) >= 2 && st.LastSuccess < 0 && (st.LastTurn().Answer() == nil || questionIn(st.LastTurn()) != nil) {
		hits[len(hits)-1].Strength = serious // it has lost the task itself
	}
	return hits
}

func fileRead(call *story.Call) string {
	switch {
	case call.Action != story.Read:
		return ""
	case len(call.Commands) > 0 && len(call.Commands[0].Args) > 0:
		if last := call.Commands[0].Args[len(call.Commands[0].Args)-1]; story.IsSource(last) {
			return last
		}
	}
	return call.File
}
