package dashboard

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/vitals/vitals/cmd/internal/terminal"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/session"
)

// These bound a page to a megabyte or so of text, however large the session is.
const (
	eventsPerPage = 200
	maxEventBytes = 6000
)

// A tool's text is folded beyond these, and a message beyond five times as much.
const (
	foldLines = 6
	foldBytes = 500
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

// An entry is an event as it is shown.
type entry struct {
	*session.Event
	eventStyle
	Number          int
	Notes, Findings []string
	Spans           []span
	// Fold stands for a long text until it is opened. Evidence is open from the start.
	Fold   string
	IsOpen bool
	// WholeLink is set where Spans has only part of the text.
	WholeLink string
}

// Entries returns the page's events.
func (t *timeline) Entries() (entries []entry) {
	tools := map[string]string{} // by call id
	for i := range t.events[:t.Last()] {
		if e := &t.events[i]; e.Kind == session.ToolCall {
			tools[e.CallID] = e.Tool
		}
	}
	for number := t.First(); number <= t.Last(); number++ {
		e := &t.events[number-1]
		shown := entry{Event: e, eventStyle: styleOf(e), Number: number, Notes: notesOf(e, tools[e.CallID]), IsOpen: len(t.cited[number]) > 0}
		var quotes []string
		for _, c := range t.cited[number] {
			if quotes = append(quotes, c.quote); c.finding != "" && !slices.Contains(shown.Findings, c.finding) {
				shown.Findings = append(shown.Findings, c.finding)
			}
		}
		text := textOf(e)
		var isCut bool
		if shown.Spans, isCut = excerpt(text, quotes, maxEventBytes); isCut {
			shown.WholeLink = fmt.Sprintf("%s/events/%d", t.path, number)
		}
		shown.Fold = foldOf(text, shown.IsProse && e.Kind != session.Injected)
		entries = append(entries, shown)
	}
	return entries
}

// textOf gives a call's arguments as lines of text.
func textOf(e *session.Event) string {
	parts := []string{e.Text}
	for _, arg := range e.Args {
		parts = append(parts, arg.Name+": "+arg.Value)
	}
	return strings.TrimRight(strings.TrimLeft(strings.Join(parts, "\n"), "\r\n"), " \r\n")
}

func foldOf(text string, isMessage bool) string {
	lines, room := strings.Count(text, "\n")+1, 1
	if isMessage {
		room = 5
	}
	if lines <= room*foldLines && len(text) <= room*foldBytes {
		return ""
	}
	const startBytes = 160
	return terminal.Count(lines, "line") + ": " + terminal.OneLine(cut(text, 0, startBytes))
}

type eventStyle struct {
	Speaker, Icon, Tone string
	IsProse             bool
}

func styleOf(e *session.Event) eventStyle {
	switch e.Kind {
	case session.Human:
		return eventStyle{"Person", "person", "blue", true}
	case session.Assistant:
		return eventStyle{"Agent", "agent", "none", true}
	case session.ToolCall:
		const maxBytes = 200
		return eventStyle{cmp.Or(terminal.OneLine(cut(e.Tool, 0, maxBytes)), "Tool call"), "call", "none", false}
	case session.ToolResult:
		switch e.Outcome {
		case session.Failed:
			return eventStyle{"Failed", "result", "red", false}
		case session.Rejected, session.Interrupted:
			return eventStyle{capital(e.Outcome), "result", "yellow", false}
		}
		return eventStyle{"Result", "result", "none", false}
	case session.Injected:
		return eventStyle{"Host", "note", "none", true}
	case session.Interrupt:
		return eventStyle{"Interrupted", "stop", "yellow", true}
	case session.ProviderError:
		return eventStyle{"Provider error", "warning", "red", false}
	}
	return eventStyle{capital(e.Kind), "note", "none", true}
}

func notesOf(e *session.Event, tool string) (notes []string) {
	note := func(applies bool, text string) {
		if applies {
			notes = append(notes, terminal.OneLine(text))
		}
	}
	note(e.Kind == session.ToolResult && tool != "", tool)
	if e.ExitCode != nil {
		note(*e.ExitCode != 0, fmt.Sprint("exit code ", *e.ExitCode))
	}
	note(e.Outcome == session.Running, "still running")
	note(e.Purpose != "", strings.ReplaceAll(string(e.Purpose), "_", " "))
	note(e.Truncated, "cut short by the output limit")
	note(e.Inherited, "from an earlier session")
	for _, attachment := range e.Attachments {
		note(true, attachment.Type+" of "+terminal.Count(attachment.Size, "byte"))
	}
	return notes
}
