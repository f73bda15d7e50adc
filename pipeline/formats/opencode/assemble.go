package opencode

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/pipeline/formats/internal/timeline"
	"github.com/vitals/vitals/scoring/session"
)

// OpenCode writes a person's own shell command as this prompt and a tool call.
const ownCommandMark = "The following tool was executed by the user"

type assembly struct {
	*timeline.Builder

	unknown func(recordType string)
	// ownCommand holds while the answer to ownCommandMark is read.
	ownCommand bool
}

func (r *record) assemble(unknown func(string)) *session.Session {
	a := &assembly{Builder: timeline.New(name), unknown: unknown}
	a.ID, a.ParentID, a.Dir, a.Started, a.BadLines = r.ID, r.ParentID, cmp.Or(r.Dir, r.Location.Dir), r.Time.Created.At, r.damaged
	if !chat.HasAnyPrefix(r.Title, "New session - 20", "Child session - 20") { // not named yet
		a.Title = r.Title
	}

	// A fork copies messages with their times, and has no other link to its origin.
	isOlder := func(m message) bool { at := m.Info.Time.Created.At; return !at.IsZero() && at.Before(a.Started) }
	isFork := slices.ContainsFunc(r.messages, func(m message) bool { return m.Info.Role == "assistant" && isOlder(m) })
	for i := range r.messages {
		m, first := &r.messages[i], len(a.Events)
		inherited := isFork && isOlder(*m)
		switch {
		case m.Type != "":
			a.addEntry(&m.entry)
		case m.Info.Role == "user":
			a.addPrompt(m)
		case m.Info.Role == "assistant":
			a.addAnswer(m)
		default:
			unknown("message/" + m.Info.Role)
		}
		if !inherited {
			a.count(m)
		}
		for j := first; j < len(a.Events); j++ {
			e := &a.Events[j]
			e.ID, e.Time, e.Inherited = cmp.Or(e.ID, m.Info.ID), cmp.Or(e.Time, m.Info.Time.Created.At), inherited
		}
	}
	return a.Finish()
}

func (a *assembly) addPrompt(m *message) {
	prompt := session.Event{Kind: session.Human}
	if a.ParentID != "" {
		prompt.Kind, prompt.Purpose = session.Injected, session.Task
	}
	var (
		said  []string
		added []session.Event // by the host
	)
	for i := range m.Parts {
		switch p := &m.Parts[i]; {
		case p.Type == "text" && (p.Synthetic || p.Ignored):
			added = append(added, session.Event{ID: p.ID, Kind: session.Injected, Text: p.Text})
		case p.Type == "text":
			said = append(said, p.Text)
		case p.Type == "file":
			prompt.Attachments = append(prompt.Attachments, p.attachment())
		case p.Type == "subtask": // a slash command that a subagent carries out
			added = append(added, session.Event{ID: p.ID, Kind: session.Injected, Purpose: session.Task, Text: p.Prompt})
		case p.Type == "compaction":
			added = append(added, session.Event{ID: p.ID, Kind: session.Compaction})
		default:
			a.unknown("part/" + p.Type)
		}
	}
	if len(said) > 0 || len(prompt.Attachments) > 0 {
		prompt.Text = strings.TrimSpace(strings.Join(said, "\n"))
		a.Add(prompt)
	}
	a.Events = append(a.Events, added...)
	a.ownCommand = len(said) == 0 && len(added) == 1 && added[0].Text == ownCommandMark
}

func (a *assembly) addAnswer(m *message) {
	a.Dir = cmp.Or(a.Dir, m.Info.Path.Dir)
	first := len(a.Events)
	truncated := m.Info.Finish == "length" || m.Info.Error.Name == "MessageOutputLengthError"
	var results []session.Event // they follow the calls that were made together
	for i := range m.Parts {
		p := &m.Parts[i]
		if p.Type != "tool" {
			a.Events, results = append(a.Events, results...), nil
		}
		switch p.Type {
		case "text":
			a.addText(p, bool(m.Info.IsSummary), truncated)
		case "tool":
			results = append(results, a.addCall(p)...)
		case "retry":
			a.Add(session.Event{ID: p.ID, Kind: session.ProviderError, Text: p.Error.Data.Message})
		case "step-finish", "file":
		default:
			a.unknown("part/" + p.Type)
		}
	}
	a.Events, a.ownCommand = append(a.Events, results...), false

	switch problem := &m.Info.Error; {
	case problem.Name == "MessageAbortedError":
		a.Add(session.Event{Kind: session.Interrupt})
	case len(a.Events) == first && (truncated || m.Info.Finish == "stop" && problem.Name == ""):
		a.Add(session.Event{Kind: session.Assistant, Truncated: truncated}) // it has nothing to say
	case problem.Name != "" && !truncated:
		a.Add(session.Event{Kind: session.ProviderError, Text: cmp.Or(problem.Data.Message, problem.Name)})
	}
}

func (a *assembly) addText(p *part, isSummary, truncated bool) {
	text := session.Event{ID: p.ID, Kind: session.Injected, Text: p.Text, Time: p.Time.Start.At}
	switch {
	case strings.TrimSpace(p.Text) == "":
		return
	case isSummary:
		text.Purpose = session.Summary
	case !p.Synthetic && !p.Ignored:
		text.Kind, text.Truncated = session.Assistant, truncated
	}
	a.Add(text)
}

// count takes a message's usage. Where it has several steps, its own figure is
// only the last one's.
func (a *assembly) count(m *message) {
	a.AnsweredBy(m.Info.Model)
	a.Spent(m.Info.Cost)
	var steps session.Tokens
	for i := range m.Parts {
		if m.Parts[i].Type == "step-finish" {
			steps = steps.Plus(m.Parts[i].Tokens.usage())
		}
	}
	a.Tokens = a.Tokens.Plus(cmp.Or(steps, m.Info.Tokens.usage()))
}
