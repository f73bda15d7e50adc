package signals

import (
	"time"

	"github.com/vitals/vitals/scoring/session"
	"github.com/vitals/vitals/scoring/signals/internal/story"
)

// An Edit is a change that the agent made to a file.
type Edit struct {
	// File is as the agent named it, so it can be relative to the session's folder.
	File string
	// Text is what the agent wrote there, or "" where the call doesn't show it.
	Text string
	// Time is zero where the log has none.
	Time time.Time
	// Unchecked marks a change to source code after which nothing was run.
	Unchecked bool
}

// Edits lists the changes that succeeded, in their order.
func Edits(s *session.Session) (edits []Edit) {
	checked := 0
	for _, call := range story.New(s).Calls {
		if call.Changed() {
			for _, change := range call.Changes {
				edits = append(edits, Edit{File: change.File, Text: change.New, Time: call.Time, Unchecked: story.IsSource(change.File) && !change.Removed})
			}
		}
		for ; call.Action >= story.Run && call.Result != nil && checked < len(edits); checked++ {
			edits[checked].Unchecked = false
		}
	}
	return edits
}
