package hermes

import (
	"slices"
	"time"
)

// markInherited marks the history that /branch copied from the parent.
//
// It goes by the branch alone, since an export lacks the parent and a database
// can have lost it. The copies are the rows that were written in one go as the
// branch began.
func markInherited(entries []entry, started time.Time) {
	copies := entries[:writtenTogether(entries, started)]

	// A quick answer can be among them. It has a finish reason, which only the
	// gateway's copies keep.
	isAnswer := func(e entry) bool { return e.key.role == "assistant" }
	finished := slices.IndexFunc(copies, func(e entry) bool { return isAnswer(e) && e.FinishReason != "" })
	if finished > slices.IndexFunc(copies, isAnswer) {
		copies = copies[:finished]
	}
	// So can the first prompt: the desktop app makes the branch when that is sent.
	if n := len(copies) - 1; n >= 0 && copies[n].key.role == "user" && !copies[n].Time.At.Before(started) {
		copies = copies[:n]
	}
	for i := range copies {
		copies[i].inherited = true
	}
}
