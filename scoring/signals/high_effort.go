package signals

import (
	"math"
	"strings"

	"github.com/vitals/vitals/scoring/signals/internal/story"
)

var highEffort = Signal{
	Name: "high_effort", Title: "Took a lot of work",
	Topic: Context, Tier: Weak, Blame: Agent, Points: 14,
	About: "How much the agent wrote, in messages and calls, for the number of requests. " +
		"Long work is often right, but among like tasks the long sessions are the ones that fail.",
	Example: "A one-line fix takes 60 calls and 9,000 words.",
	Advice:  "Review the result with more care; next time, name the files or the approach.",
	detect:  detectHighEffort,
}

// The strength runs from 0 to 1 between these numbers of bytes.
const (
	smallEffort = 1500
	vastEffort  = 300_000
)

func detectHighEffort(st *story.Story) []Hit {
	written, requests := 0, 0
	var busiest *story.Turn
	most := 0
	for _, turn := range st.Turns {
		n := writtenIn(st, turn)
		if written += n; n > most {
			busiest, most = turn, n
		}
		if len(turn.Calls) > 0 {
			requests++
		}
	}
	if len(st.Calls) == 0 {
		return nil // what it wrote is the product
	}
	// More requests explain some of the work, but often the work caused them.
	strength := logScale(float64(written)/math.Cbrt(float64(requests)), smallEffort, vastEffort)
	if strength == 0 {
		return nil
	}
	const bytesPerWord = 6
	hit := newHit(strength, "Took %s and about %d words.", count(len(st.Calls), "tool call"), (written/bytesPerWord+50)/100*100)
	if busiest.Request >= 0 {
		hit.citeEvent(&st.Events[busiest.Request])
	} else {
		hit.citeCall(st.Calls[0])
	}
	hit.Events = nil // it is about the whole session, and no incident explains it
	return one(hit)
}

func writtenIn(st *story.Story, turn *story.Turn) int {
	written := 0
	for _, reply := range turn.Replies {
		written += len(strings.TrimSpace(st.Events[reply.Index].Text))
	}
	for _, call := range turn.Calls {
		written += len(call.Text)
		for _, arg := range call.Args {
			written += len(arg.Value)
		}
	}
	return written
}
