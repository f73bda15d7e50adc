package sweagent

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/pipeline/formats/internal/outcome"
	"github.com/vitals/vitals/pipeline/formats/internal/timeline"
	"github.com/vitals/vitals/scoring/session"
)

type step struct {
	Thought     string  `json:"thought"`
	Action      string  `json:"action"`
	Observation *string `json:"observation"`
	State       embedded[struct {
		OpenFile string `json:"open_file"`
		Dir      string `json:"working_dir"`
	}] `json:"state"`
}

// addRun takes the prompts and the calls' arguments from the history. All else
// comes from the steps, which have the retries, and results with no padding.
func (doc *document) addRun(b *timeline.Builder) {
	history := slices.DeleteFunc(doc.History, func(m message) bool { return m.IsDemo })
	calls, answered := map[string]*chat.ToolCall{}, false // by action
	for _, m := range history {
		switch answered = answered || m.Role == "assistant"; {
		case len(m.ToolCalls) == 1:
			calls[m.Action] = &m.ToolCalls[0]
		case answered:
		case m.Role == "system":
			b.AddSystem(m.Content.Text())
		case m.Role == "user":
			b.Add(session.Event{Kind: session.Human, Text: m.Content.Text()})
		}
	}
	if len(doc.Steps) == 0 {
		doc.Steps = stepsOf(history)
	}
	for i := range doc.Steps {
		s := &doc.Steps[i]
		b.Dir = cmp.Or(b.Dir, s.State.value.Dir)
		if i < len(doc.Steps)-1 || !s.isHarnessExit(doc.Info.ExitStatus) {
			s.addTo(b, calls[s.Action])
		}
	}
}

// stepsOf is for a demonstration, which can have only a history.
func stepsOf(history []message) (steps []step) {
	for _, m := range history {
		if m.Role == "assistant" {
			steps = append(steps, step{Thought: m.Thought, Action: m.Action})
		} else if len(steps) > 0 {
			steps[len(steps)-1].Observation = new(m.Content.Text())
		}
	}
	return steps
}

// isHarnessExit knows the last step that the harness writes in the model's name.
func (s *step) isHarnessExit(status string) bool {
	action := strings.TrimSpace(s.Action)
	return strings.Contains(status, "exit_") && (action == "" || strings.HasPrefix(action, "exit_") && action != "exit_forfeit")
}

func (s *step) addTo(b *timeline.Builder, written *chat.ToolCall) {
	thought, action := strings.TrimSpace(s.Thought), strings.TrimSpace(s.Action)
	if thought != "" || action == "" {
		b.Add(session.Event{Kind: session.Assistant, Text: thought})
	}
	if action == "" { // the complaint that the model then got is not kept
		b.Add(session.Event{Kind: session.Injected, Text: "No action found in the reply."})
		return
	}

	var call session.Event
	if written != nil {
		call = written.Event()
	} else {
		call = callOf(action)
	}
	if file := s.State.value.OpenFile; worksOnOpenFile(call.Tool) && file != "" && file != "n/a" {
		call.Args = append(call.Args, session.Arg{Name: "path", Value: file})
	}
	b.Add(call)
	if s.Observation != nil {
		b.Add(resultOf(call.Tool, *s.Observation))
	}
}

func worksOnOpenFile(tool string) bool {
	return slices.Contains([]string{"edit", "insert", "goto", "scroll_up", "scroll_down"}, tool)
}

// callOf reads an action that was written as text: one of SWE-agent's own
// commands, or else a line for the shell.
func callOf(action string) session.Event {
	line, body, _ := strings.Cut(action, "\n")
	tool, operands, _ := strings.Cut(strings.TrimSpace(line), " ")
	call := session.Event{Kind: session.ToolCall, Tool: tool}
	add := func(name, value string) {
		if value != "" {
			call.Args = append(call.Args, session.Arg{Name: name, Value: value})
		}
	}
	switch tool {
	case "open", "create":
		path, rest := cutOperand(operands)
		add("path", path)
		add("line", rest)
	case "edit", "insert":
		add("at", operands)
		add("replacement", strings.TrimSuffix(body, "end_of_"+tool))
	case "str_replace_editor":
		command, rest := cutOperand(strings.TrimPrefix(action, tool))
		path, rest := cutOperand(rest)
		add("command", command)
		add("path", path)
		add("options", rest)
	case "goto", "scroll_up", "scroll_down", "find_file", "search_dir", "search_file", "submit":
		call.Text = strings.TrimSpace(strings.TrimPrefix(action, tool))
	default:
		return shellCall("", action)
	}
	return call
}

func shellCall(id, command string) session.Event {
	return session.Event{Kind: session.ToolCall, CallID: id, Tool: "bash", Args: []session.Arg{{Name: "command", Value: command}}}
}

// cutOperand takes the first word, which can be in quotes.
func cutOperand(text string) (operand, rest string) {
	end := " "
	if text = strings.TrimSpace(text); chat.HasAnyPrefix(text, `"`, "'") {
		end, text = text[:1], text[1:]
	}
	operand, rest, _ = strings.Cut(text, end)
	return operand, strings.TrimSpace(rest)
}

// resultOf goes by the words of SWE-agent's tools, since it keeps no exit codes.
func resultOf(tool, observation string) session.Event {
	result := outcome.Result("", observation)
	text := strings.TrimSpace(observation)
	line, _, _ := strings.Cut(text, "\n")
	switch {
	case chat.HasAnyPrefix(text, "[File: ", "diff --git ", "Here's the result of running `cat -n`"): // whatever the file says
		result.Outcome, result.ExitCode = session.OK, nil
	case chat.HasAnyPrefix(text, "Your proposed edit has introduced", "Your edit was not applied", "No replacement was performed", "No file open"),
		strings.HasPrefix(text, "The command '") && strings.Contains(text, "' was cancelled because"),
		strings.HasSuffix(text, "EXECUTION TIMED OUT"),
		tool != "bash" && isComplaint(strings.TrimSpace(line)):
		result.Outcome = session.Failed
	}
	return result
}

func isComplaint(line string) bool {
	return chat.HasAnyPrefix(line, "Usage: ", "usage: ", "Invalid `", "Parameter `", "File already exists") ||
		chat.HasAnyPrefix(line, "File ", "Directory ") && strings.HasSuffix(line, " not found") ||
		strings.HasPrefix(line, "The path ") && (strings.Contains(line, " does not exist") || strings.Contains(line, " is not an absolute path"))
}
