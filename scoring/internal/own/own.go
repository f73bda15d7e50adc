// Package own takes vitals' own words and commands out of a session, so that
// asking for a score, or being nudged, doesn't change it.
package own

import (
	"slices"
	"strings"

	"github.com/vitals/vitals/scoring/session"
)

// nudgeMark opens the line of a nudge, wherever a host puts it.
const nudgeMark = "[vitals] "

// Without returns the session without what is vitals'. It leaves s as it is.
func Without(s *session.Session) *session.Session {
	if !slices.ContainsFunc(s.Events, mentionsVitals) {
		return s
	}
	f := filter{calls: map[string]share{}, kept: make([]session.Event, 0, len(s.Events))}
	for rest := s.Events; len(rest) > 0; {
		end := 1
		for end < len(rest) && !rest[end].IsRequest() {
			end++
		}
		f.addTurn(rest[:end])
		rest = rest[end:]
	}
	cleaned := *s
	cleaned.Events = f.kept
	return &cleaned
}

func mentionsVitals(e session.Event) bool { return e.Contains("vitals") }

type filter struct {
	calls map[string]share // by call id
	kept  []session.Event
}

func (f *filter) addTurn(turn []session.Event) {
	start, midTurn := len(f.kept), f.awaitsAnswer()
	ownCalls, realCalls := 0, 0
	for _, e := range turn {
		if e.Kind == session.ToolCall {
			if f.calls[e.CallID] = f.shareOf(&e); f.calls[e.CallID] == all {
				ownCalls++
				continue
			}
			realCalls++
		}
		if f.clean(&e) {
			f.kept = append(f.kept, e)
		}
	}
	if len(f.kept) == start || !f.kept[start].IsRequest() {
		return
	}

	request := strings.ToLower(f.kept[start].Text)
	isCommand, isBare := readCommand(request)
	switch {
	case realCalls == 0 && !midTurn && (isCommand || ownCalls > 0 && strings.Contains(request, "vitals")):
		f.kept = f.kept[:start] // the answer only passes on what vitals said
	case isBare: // the work around it goes on
		f.kept = slices.Delete(f.kept, start, start+1)
	}
}

// awaitsAnswer reports whether the agent is in the middle of its work.
func (f *filter) awaitsAnswer() bool {
	for _, e := range slices.Backward(f.kept) {
		if e.Kind != session.Injected {
			return e.Kind == session.ToolCall || e.Kind == session.ToolResult && e.Outcome != session.Rejected
		}
	}
	return false
}

// clean takes vitals' lines out of an event, and reports whether anything is left.
func (f *filter) clean(e *session.Event) bool {
	if e.Kind == session.ToolResult {
		switch f.calls[e.CallID] {
		case all:
			return false
		case some:
			e.Text = withoutLines(e.Text, reportLine.MatchString)
		}
	}
	if e.Kind == session.Assistant || e.Kind == session.ToolCall || !strings.Contains(e.Text, nudgeMark) {
		return true
	}
	e.Text = withoutLines(e.Text, func(line string) bool { return strings.HasPrefix(line, nudgeMark) })
	return e.Text != "" || e.Kind == session.ToolResult
}

func withoutLines(text string, isOwn func(string) bool) string {
	lines := strings.Split(text, "\n")
	if kept := slices.DeleteFunc(lines, isOwn); len(kept) < len(lines) {
		return strings.TrimSpace(strings.Join(kept, "\n"))
	}
	return text
}

// readCommand tells whether a request is /vitals or the skill $vitals, and
// whether it says no more than one of their words.
func readCommand(request string) (isCommand, isBare bool) {
	const maxBytes = 1000
	words := strings.Fields(request[:min(len(request), maxBytes)])
	if len(words) == 0 {
		return false, false
	}
	isSlash := words[0] == "/vitals"
	isBare = len(words) <= 2 && (isSlash || words[0] == "$vitals" || strings.HasPrefix(words[0], "[$vitals]("))
	return isSlash || isBare, isBare
}
