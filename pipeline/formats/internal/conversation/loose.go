package conversation

import "github.com/vitals/vitals/pipeline/formats/internal/logfile"

// loose holds the messages that stand in no conversation object: a session for
// each id that they name. One that names none goes with the message before it.
type loose struct {
	drafts  []*draft
	byID    map[logfile.Text]*draft
	current *draft
}

func (l *loose) draftOf(id logfile.Text, begin func() *draft) *draft {
	switch known := l.byID[id]; {
	case known != nil:
		l.current = known
	case l.current == nil, id != "" && l.current.ID != "":
		l.current = begin()
		l.drafts = append(l.drafts, l.current)
	}
	if id != "" {
		if l.byID == nil {
			l.byID = map[logfile.Text]*draft{}
		}
		l.current.ID, l.byID[id] = string(id), l.current
	}
	return l.current
}

func (l *loose) isEmpty() bool { return l.current == nil || len(l.current.Events) == 0 }
