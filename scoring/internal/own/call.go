package own

import (
	"regexp"
	"slices"
	"strings"

	"github.com/vitals/vitals/scoring/internal/shell"
	"github.com/vitals/vitals/scoring/session"
)

// A share is how much of a call is vitals'.
type share int

const (
	none share = iota
	some       // a command line that does other work too
	all
)

var (
	// A host can put its name for the MCP server first.
	ownTool = regexp.MustCompile(`(^|__|[./:]|^mcp_vitals_)vitals_[a-z_]+$`)
	// A finding of "vitals show", or a quote under it. It can repeat a failure of long ago.
	reportLine = regexp.MustCompile(`^( {0,3}-\d+\.\d  | {7}(\d\d:\d\d  |Try: |→ ))`)
)

func (f *filter) shareOf(call *session.Event) share {
	if call.Resumes != "" {
		return f.calls[call.Resumes]
	}
	if !call.Contains("vitals") {
		return none
	}
	if ownTool.MatchString(call.Tool) {
		return all
	}
	for _, arg := range call.Args {
		if slices.Contains([]string{"command", "cmd"}, arg.Name) {
			return shareOfLine(shell.Line(arg.Value))
		}
	}
	return none
}

// shareOfLine gives all only to a line that does nothing but run vitals and
// trim its output. In doubt the line is work, and is scored.
func shareOfLine(line string) share {
	commands := shell.Parse(line)
	if !slices.ContainsFunc(commands, func(c shell.Command) bool { return c.IsVitals() }) {
		return none
	}
	if len(commands) >= shell.MaxCommands || strings.Contains(line, "$(") || strings.Contains(line, "<(") || strings.Contains(line, "`") {
		return some
	}
	for i, c := range commands {
		action := c.Action()
		trims := i > 0 && commands[i-1].Next == "|" && (action == shell.Read || action == shell.Search) && c.Program != "tee"
		if c.Writes != "" || !trims && !c.IsVitals() && !slices.Contains([]string{"cd", "echo", "true", "export"}, c.Program) {
			return some
		}
	}
	return all
}
