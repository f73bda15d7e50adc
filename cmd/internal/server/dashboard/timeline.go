package dashboard

import (
	"fmt"

	"github.com/vitals/vitals/cmd/internal/terminal"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/session"
)

// These bound a page to a megabyte or so of text, however large the session is.
const (
	eventsPerPage = 200
	maxEventBytes = 6000
)

// A timeline is a session's events in pages. Events are numbered from 1, and
// keep their numbers when the session goes on.
type timeline struct {
	path    string
	events  []session.Event
	numbers map[string]int // by event id
	cited   map[int][]citation
	// Page is the one that is shown, from 1.
	Page int
}

type citation struct {
	quote string
	// finding is empty for minor evidence.
	finding string
}

func newTimeline(path string, events []session.Event, findings []scoring.Finding, page int) *timeline {
	t := &timeline{path: path, events: events, numbers: make(map[string]int, len(events)), cited: map[int][]citation{}, Page: page}
	for i := range events {
		t.numbers[events[i].ID] = i + 1
	}
	for _, finding := range findings {
		for _, evidence := range finding.Evidence {
			c := citation{quote: evidence.Quote}
			if !finding.Weak {
				c.finding = terminal.SignalTitle(finding.Signal)
			}
			number := t.numbers[evidence.EventID]
			t.cited[number] = append(t.cited[number], c)
		}
	}
	return t
}

func (t *timeline) Total() int { return len(t.events) }
func (t *timeline) Pages() int { return max(pageOfEvent(len(t.events)), 1) }
func (t *timeline) First() int { return (t.Page-1)*eventsPerPage + 1 }
func (t *timeline) Last() int  { return min(t.Page*eventsPerPage, len(t.events)) }

func pageOfEvent(number int) int { return (number + eventsPerPage - 1) / eventsPerPage }

// link is only an anchor for the page that is shown, which needn't load again.
func (t *timeline) link(page int, anchor string) string {
	if page == t.Page {
		return "#" + anchor
	}
	return fmt.Sprintf("%s?page=%d#%s", t.path, page, anchor)
}

// Steps leads to the other pages.
func (t *timeline) Steps() (steps []choice) {
	step := func(name string, page int, applies bool) {
		if applies {
			steps = append(steps, choice{Name: name, Link: t.link(page, "timeline")})
		}
	}
	step("Start", 1, t.Page > 2)
	step("Earlier", t.Page-1, t.Page > 1)
	step("Later", t.Page+1, t.Page < t.Pages())
	step("End", t.Pages(), t.Page < t.Pages()-1)
	return steps
}

// A quote leads to its event. It has no link where that is of an earlier revision.
type quote struct{ Text, Speaker, Link string }

func (t *timeline) quote(eventID, text string) quote {
	q := quote{Text: terminal.OneLine(text)}
	if number := t.numbers[eventID]; number > 0 {
		q.Speaker, q.Link = styleOf(&t.events[number-1]).Speaker, t.link(pageOfEvent(number), fmt.Sprint("event-", number))
	}
	return q
}
