package pulse

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/vitals/vitals/scoring/session"
)

// metrics are counts that the protocol asks for. None of them moves the score.
type metrics struct {
	AgentTurns    *int     `json:"agent_turns,omitzero"`
	Edits         int      `json:"edits"`
	ReadEditRatio float    `json:"read_edit_ratio"`
	Reads         int      `json:"reads"`
	TaskType      string   `json:"task_type"`
	ToolCalls     int      `json:"tool_call_count"`
	ToolNames     []string `json:"tool_names"`
	TotalTokens   int      `json:"total_tokens"`
	TotalTurns    int      `json:"total_turns"`
	UserTurns     int      `json:"user_turns"`
}

// Pulse knows only Hermes' names for tools. Pi's come first here.
var (
	readTools     = []string{"read", "grep", "find", "ls", "read_file", "search_files", "web_extract", "web_search", "vision_analyze"}
	editTools     = []string{"edit", "write", "write_file", "patch"}
	shellTools    = []string{"bash", "terminal"}
	researchTools = []string{"web_search", "web_extract", "session_search", "browser_exec"}

	proseSuffixes = []string{".md", ".txt", ".rst", ".tex"}
)

// metrics takes all names from the redacted session.
func (r *Request) metrics(s *session.Session) metrics {
	m := metrics{TotalTurns: len(r.messages), AgentTurns: new(0), TaskType: taskTypeOf(s)}
	for _, message := range r.messages {
		m.TotalTokens += max(utf8.RuneCountInString(string(message.Content))/4, 1)
		switch message.Role {
		case "user":
			m.UserTurns++
		case "assistant":
			*m.AgentTurns++
		}
	}
	names := map[string]bool{}
	for i := range s.Events {
		e := &s.Events[i]
		if e.Kind != session.ToolCall {
			continue
		}
		m.ToolCalls++
		if names[firstLine(e.Tool)] = true; slices.Contains(readTools, e.Tool) {
			m.Reads++
		} else if slices.Contains(editTools, e.Tool) {
			m.Edits++
		}
	}
	m.ToolNames = slices.Sorted(maps.Keys(names))[:min(len(names), maxListed)]
	m.ReadEditRatio = float(m.Reads) / float(max(m.Edits, 1))
	return m
}

// taskTypeOf picks one of Pulse's five types, by what the agent did.
func taskTypeOf(s *session.Session) string {
	const minQuestions, minPrompts = 4, 3
	var questions, prompts int
	var wrote, researched bool
	for i := range s.Events {
		switch e := &s.Events[i]; {
		case e.Kind == session.Human:
			questions, prompts = questions+strings.Count(e.Text, "?"), prompts+1
		case slices.Contains(editTools, e.Tool) && slices.ContainsFunc(e.Args, namesProse):
			wrote = true
		case slices.Contains(editTools, e.Tool), slices.Contains(shellTools, e.Tool):
			return "coding"
		case slices.Contains(researchTools, e.Tool):
			researched = true
		}
	}
	switch {
	case wrote:
		return "writing"
	case questions >= minQuestions && prompts >= minPrompts:
		return "brainstorm"
	case researched:
		return "research"
	}
	return "chat"
}

func namesProse(arg session.Arg) bool {
	return arg.Name == "path" && slices.ContainsFunc(proseSuffixes, func(suffix string) bool { return strings.HasSuffix(arg.Value, suffix) })
}
