package story

import (
	"slices"
	"strings"
	"unicode"

	"github.com/vitals/vitals/scoring/internal/shell"
	"github.com/vitals/vitals/scoring/signals/internal/prose"
)

// A tool's name is matched word by word, in this order.
var actionsByName = []struct {
	action shell.Action
	words  []string
}{
	{Aside, strings.Fields("todo todos todowrite todoread intent topic plan think thinking ask clarify question calculate calculator memory skill")},
	{Wait, strings.Fields("wait sleep poll watch monitor output")},
	{Search, strings.Fields("grep rg glob search websearch codesearch find query")},
	{Read, strings.Fields("read view cat get list ls show fetch webfetch lsp lookup describe status snapshot screenshot inspect open")},
	{Test, strings.Fields("test tests pytest")},
	{Build, strings.Fields("build compile lint typecheck diagnostics")},
	{Run, strings.Fields("exec execute python repl ipython")},
}

var (
	editWords  = strings.Fields("edit multiedit write patch replace create insert append save update modify editor put")
	shellWords = strings.Fields("bash shell sh terminal powershell")
)

func (c *Call) classify() {
	c.File = c.Arg("filepath", "path", "file", "filename", "targetfile", "notebookpath", "absolutepath")
	if c.File == "" && len(c.Args) > 0 && !strings.ContainsAny(c.Args[0].Value, " \n") && IsSource(c.Args[0].Value) {
		c.File = c.Args[0].Value // whatever the argument is called
	}
	command := c.Arg("command", "cmd", "commandline", "script", "keystrokes")

	switch {
	case c.File != "" && c.NamedAny(editWords...):
		if c.Action = Edit; command == "view" { // one tool for reading and editing
			c.Action = Read
		}
		return
	case command == "" && c.NamedAny(shellWords...):
		command = c.Text
		if len(c.Args) == 1 && !strings.HasSuffix(plainName(c.Args[0].Name), "id") { // an id names a shell that is running
			command = c.Args[0].Value
		}
	}
	if command != "" {
		c.classifyLine(command)
		return
	}
	c.Action = Other
	for _, byName := range actionsByName {
		if c.NamedAny(byName.words...) {
			c.Action = byName.action
			return
		}
	}
}

func (c *Call) classifyLine(line string) {
	c.Line = shell.Line(line)
	c.Commands = shell.Parse(c.Line)
	for i := range c.Commands {
		c.Action = max(c.Action, c.Commands[i].Action())
	}
}

// nameWords splits a tool's name, such as mcp__tracker__getIssue, into its
// words in lower case. It leaves out the name of an MCP server.
func nameWords(tool string) []string {
	if at := strings.LastIndex(tool, "__"); at >= 0 {
		tool = tool[at+2:]
	}
	var spaced strings.Builder
	previous := ' '
	for _, r := range tool {
		if !unicode.IsLetter(r) || unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		if previous = r; unicode.IsLetter(r) {
			spaced.WriteRune(unicode.ToLower(r))
		}
	}
	return strings.Fields(spaced.String())
}

// NamedAny reports whether the tool's name has one of these words.
func (c *Call) NamedAny(words ...string) bool {
	return slices.ContainsFunc(c.nameWords, func(word string) bool { return slices.Contains(words, word) })
}

// HandsOver reports whether the call passes the task on to a person.
func (c *Call) HandsOver() bool {
	return c.NamedAny("escalate", "handoff", "handover") || c.NamedAny("human", "operator") && c.NamedAny("transfer", "hand", "request")
}

// Finishes reports whether the call is the agent's way to end its work.
func (c *Call) Finishes() bool {
	if len(c.Commands) > 0 { // an agent with only a shell submits by a command
		return strings.Contains(strings.ToLower(prose.Head(c.Line, 80)), "submit")
	}
	return c.NamedAny("submit", "finish", "done", "terminate", "final", "completion", "complete", "respond", "structured")
}

// AsksPerson reports whether the call puts a plan or a question to the person,
// for whom saying no is an ordinary answer.
func (c *Call) AsksPerson() bool { return c.NamedAny("plan", "ask", "question", "clarify") }

// IsPoll reports whether the call waits for something, and so repeats on purpose.
func (c *Call) IsPoll() bool {
	if c.Action == Wait || c.NamedAny("status", "stdin", "process", "progress") {
		return true
	}
	if slices.ContainsFunc(c.Commands, func(command shell.Command) bool { return command.Action() == Wait }) {
		return true
	}
	const maxStatusBytes = 2000
	if output := c.Output(); len(output) < maxStatusBytes && !c.IsCheck() {
		return containsAny(strings.ToLower(output), unfinishedStates)
	}
	return false
}

var unfinishedStates = []string{
	"pending", "in_progress", "in progress", "queued", "running", "waiting", "starting", "processing", "not ready", "creating", "provisioning", "deploying",
}

func containsAny(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
