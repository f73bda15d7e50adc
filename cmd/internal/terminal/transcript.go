package terminal

import (
	"fmt"
	"strings"

	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/session"
)

const speakerWidth = 9

type eventIndex struct {
	byID  map[string]*session.Event
	tools map[string]string // by call id
}

func indexEvents(s *session.Session) eventIndex {
	index := eventIndex{map[string]*session.Event{}, map[string]string{}}
	for i := range s.Events {
		e := &s.Events[i]
		if index.byID[e.ID] = e; e.Kind == session.ToolCall {
			index.tools[e.CallID] = e.Tool
		}
	}
	return index
}

func (eventIndex) speaker(e *session.Event) string {
	switch e.Kind {
	case session.Human:
		return "person"
	case session.Assistant:
		return "agent"
	case session.ToolCall:
		return OneLine(e.Tool[strings.LastIndex("__"+e.Tool, "__"):]) // without an MCP server's name
	case session.ToolResult:
		if e.Outcome != session.OK {
			return "→ " + OneLine(string(e.Outcome))
		}
		return "→ output"
	case session.Injected:
		return "host"
	case session.ProviderError:
		return "provider"
	}
	return OneLine(string(e.Kind))
}

func clock(e *session.Event) string {
	if e.Time.IsZero() {
		return ""
	}
	return e.Time.Local().Format("15:04") + "  "
}

// Transcript prints every event whole, and marks the evidence of the findings.
func (p *Printer) Transcript(s *session.Session, findings []scoring.Finding) {
	events := indexEvents(s)
	cited := map[string][]string{}
	for _, finding := range findings {
		for _, evidence := range finding.Evidence {
			if !finding.Weak {
				cited[evidence.EventID] = append(cited[evidence.EventID], finding.Signal)
			}
		}
	}

	for i := range s.Events {
		e := &s.Events[i]
		name, style := events.speaker(e), faint
		switch {
		case e.Kind == session.Human:
			style = cyan.Bold(true)
		case e.Kind == session.ToolCall:
			name, style = OneLine(e.Tool), bold
		case e.Kind == session.Assistant:
			style = bold
		case e.Outcome == session.Failed || e.Kind == session.ProviderError:
			style = bandStyles[scoring.Red]
		}
		if e.Kind != session.ToolResult {
			p.blank()
		}
		mark := ""
		if signals := cited[e.ID]; len(signals) > 0 {
			mark = "  " + p.paint(bandStyles[scoring.Yellow], "◀ "+strings.Join(signals, ", "))
		}
		p.line("%s%s%s%s", p.paint(faint, clock(e)), p.paint(style, name), p.paint(faint, eventNotes(e, events)), mark)
		p.eventBody(e)
	}
}

func eventNotes(e *session.Event, events eventIndex) string {
	var notes []string
	if e.Kind == session.ToolResult && events.tools[e.CallID] != "" {
		notes = append(notes, events.tools[e.CallID])
	}
	if e.ExitCode != nil && *e.ExitCode != 0 {
		notes = append(notes, fmt.Sprint("exit code ", *e.ExitCode))
	}
	if e.Purpose != "" {
		notes = append(notes, strings.ReplaceAll(string(e.Purpose), "_", " "))
	}
	if e.Inherited {
		notes = append(notes, "from an earlier session")
	}
	if len(notes) == 0 {
		return ""
	}
	return " (" + OneLine(strings.Join(notes, ", ")) + ")"
}

func (p *Printer) eventBody(e *session.Event) {
	style := plain
	if e.Kind == session.ToolResult || e.Kind == session.Injected {
		style = faint
	}
	if text := strings.TrimRight(Clean(e.Text), "\n "); text != "" {
		p.hanging(findingIndent, style, text)
	}
	for _, arg := range e.Args {
		p.hanging(findingIndent, style, OneLine(arg.Name)+": "+strings.TrimRight(Clean(arg.Value), "\n"))
	}
	for _, attachment := range e.Attachments {
		p.line("%s[%s, %s]", findingIndent, OneLine(attachment.Type), Count(attachment.Size, "byte"))
	}
}
