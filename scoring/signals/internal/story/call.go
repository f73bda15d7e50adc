package story

import (
	"hash/maphash"
	"slices"
	"strings"

	"github.com/vitals/vitals/scoring/internal/shell"
	"github.com/vitals/vitals/scoring/session"
)

// An Action is what a call is for.
type Action = shell.Action

// The actions, from the least to the greatest.
const (
	Aside  = shell.Aside
	Wait   = shell.Wait
	Read   = shell.Read
	Search = shell.Search
	Other  = shell.Other
	Edit   = shell.Edit
	Run    = shell.Run
	Build  = shell.Build
	Test   = shell.Test
)

// A Call is a tool call with its result.
type Call struct {
	*session.Event
	Index, Turn int
	// InParallel marks a call that was made together with the one before.
	InParallel bool

	Action shell.Action
	// Line and Commands are set where the tool runs a command line.
	Line     string
	Commands []shell.Command
	// File is the file that the call names, if any.
	File    string
	Changes []Change
	// Input is equal for calls that ask for the same thing.
	Input uint64

	// Result is nil where the log has none.
	Result      *session.Event
	ResultIndex int
	// Failed is true of real trouble: not of a search with no match, but of a
	// failing test run whose exit code was lost.
	Failed bool
	Failure
	// Recovered marks a failure after which the same kind of work succeeded.
	Recovered bool
	// Moot marks a failure that says nothing about the work as it stands. It
	// counts as recovered.
	Moot bool
	// Skipped is the number of tests that a test run left out.
	Skipped int

	nameWords []string
}

var seed = maphash.MakeSeed() // hashes are only compared, so results don't depend on it

// These arguments say how a call is shown or timed, not what it does.
var incidentalArgs = []string{
	"description", "explanation", "justification", "timeout", "timeout_ms", "yield_time_ms", "max_output_tokens",
	"instruction", "initial_wait", "wait_for_previous", "yieldMs",
}

func newCall(e *session.Event, index, turn int) *Call {
	c := &Call{Event: e, Index: index, Turn: turn, nameWords: nameWords(e.Tool)}
	c.Input = maphash.String(seed, e.Tool) + 31*maphash.String(seed, e.Text)
	for _, arg := range e.Args {
		if !slices.Contains(incidentalArgs, arg.Name) || len(e.Args) == 1 { // a sum, as the order means nothing
			c.Input += maphash.String(seed, arg.Name) * (maphash.String(seed, arg.Value) | 1)
		}
	}
	c.classify()
	c.Changes = changesOf(c)
	if len(c.Changes) > 0 {
		c.Action, c.File = max(c.Action, Edit), c.Changes[0].File
	}
	return c
}

// addResult takes a call's result, or a later part of it. What a call printed
// last is what tells how it ended.
func (c *Call) addResult(e *session.Event, index int) {
	if c.Result == nil || c.Result.Outcome == session.Running {
		c.Result, c.ResultIndex = e, index
	}
}

// Arg returns the value of the first argument that has one of these names,
// whatever its case and underscores.
func (c *Call) Arg(names ...string) string { return argOf(c.Args, names...) }

func argOf(args []session.Arg, names ...string) string {
	for _, arg := range args {
		if slices.Contains(names, plainName(arg.Name)) {
			return arg.Value
		}
	}
	return ""
}

func plainName(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// Output returns the result's text, or "".
func (c *Call) Output() string {
	if c.Result == nil {
		return ""
	}
	return c.Result.Text
}

// Exchange is equal for calls that asked for the same and got the same.
func (c *Call) Exchange() uint64 {
	if c.Failed { // times and process ids make equal errors differ
		return c.Input + maphash.String(seed, c.Signature)
	}
	return c.Input + maphash.String(seed, c.Output())
}

// Ended reports whether the call has a result with this outcome.
func (c *Call) Ended(outcome session.Outcome) bool {
	return c.Result != nil && c.Result.Outcome == outcome
}

// Succeeded reports whether the call ran to its end without trouble.
func (c *Call) Succeeded() bool { return !c.Failed && (c.Ended(session.OK) || c.Ended(session.Failed)) }

// Acts reports whether the call does more than look around.
func (c *Call) Acts() bool { return c.Action >= Other }

// IsCheck reports whether the call runs tests or a build.
func (c *Call) IsCheck() bool { return c.Action >= Build }

// Changed reports whether the call changed a file. A line that writes a file
// and then runs a failing test did.
func (c *Call) Changed() bool {
	return c.Action == Edit && c.Succeeded() || len(c.Changes) > 0 && c.Action > Edit && (c.Failed || c.Succeeded())
}

// IsScratch reports whether the call writes a throwaway file from a shell.
func (c *Call) IsScratch() bool {
	return len(c.Commands) > 0 && (strings.HasPrefix(c.File, "$") || strings.Contains(c.File, "/tmp/"))
}

// Goal names the kind of work that a later success would put right.
func (c *Call) Goal() string {
	switch {
	case c.Action == Test:
		return "test"
	case c.Action == Build:
		return "build"
	case c.Action == Edit:
		return "edit " + c.File
	case !c.Acts() && (c.File != "" || len(c.Commands) > 0):
		return "look"
	}
	for _, command := range c.Commands {
		if command.Action() != c.Action {
			continue
		}
		if command.Program == "git" {
			return "run git " + command.Subcommand()
		}
		return "run " + command.Program
	}
	return "tool " + c.Tool
}

func markRecoveries(calls []*Call) {
	reached := map[string]bool{}
	for _, call := range slices.Backward(calls) {
		switch goal := call.Goal(); {
		case call.Failed:
			// A tool that isn't there is replaced by running the code another way.
			call.Recovered = reached[goal] || call.Unavailable && reached["run"]
		case call.Succeeded() && call.Action > Wait:
			reached[goal], reached["look"] = true, true
			reached["build"] = reached["build"] || call.Action == Test
			reached["run"] = reached["run"] || call.Action >= Run
		}
	}
}
