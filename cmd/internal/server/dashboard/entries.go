package dashboard

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/vitals/vitals/cmd/internal/terminal"
	"github.com/vitals/vitals/scoring/session"
)

// A tool's text is folded beyond these, and a message beyond five times as much.
const (
	foldLines = 6
	foldBytes = 500
)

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
	return terminal.Count(lines, "line") + ": " + startOfText(text)
}

func startOfText(text string) string {
	const maxBytes = 240
	return terminal.OneLine(cut(text, 0, maxBytes))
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
		return eventStyle{cmp.Or(startOfText(e.Tool), "Tool call"), "call", "none", false}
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
			notes = append(notes, startOfText(text))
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
