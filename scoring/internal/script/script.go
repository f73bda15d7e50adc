// Package script turns a few lines of text into a session, for tests.
//
//	person: Fix the bug.           also agent:, host:, provider:, task:, system:
//	$ pytest -q -> ! 1 failed      a shell call; "!" fails with exit code 1
//	edit a.py: old => new          an edit that works; "write a.py: text" too
//	call Tool {"a": 1} -> output   any tool; "declined" as output is a rejection
//	interrupt                      also compaction
//	3x LINE                        the line three times; "3x LINE ;; LINE" repeats both
//
// A call with no "->" has no result, and \n in a text is a line break.
package script

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/scoring/redact"
	"github.com/vitals/vitals/scoring/session"
)

// Session parses a script. It panics on a line that it doesn't know.
func Session(script string) *session.Session {
	b := builder{&session.Session{Agent: "script", ID: "scripted"}}
	for line := range strings.Lines(script) {
		line = strings.TrimSpace(line)
		count, rest, _ := strings.Cut(line, "x ")
		repeats, err := strconv.Atoi(count)
		if err != nil {
			repeats, rest = 1, line
		}
		for i := range repeats {
			for step := range strings.SplitSeq(rest, " ;; ") {
				b.addLine(strings.ReplaceAll(step, "{i}", strconv.Itoa(i)))
			}
		}
	}
	return b.Session
}

// Redacted is Session, ready to be scored.
func Redacted(t testing.TB, script string) *redact.Session {
	t.Helper()
	return Redact(t, Session(script))
}

// Redact applies the default redactor.
func Redact(t testing.TB, s *session.Session) *redact.Session {
	t.Helper()
	redactor, err := redact.New(redact.Options{})
	if err != nil {
		t.Fatal(err)
	}
	redacted, err := redactor.Session(s)
	if err != nil {
		t.Fatal(err)
	}
	return redacted
}

type builder struct{ *session.Session }

var speakers = map[string]session.Event{
	"person":   {Kind: session.Human},
	"agent":    {Kind: session.Assistant},
	"host":     {Kind: session.Injected},
	"task":     {Kind: session.Injected, Purpose: session.Task},
	"system":   {Kind: session.Injected, Purpose: session.SystemPrompt},
	"provider": {Kind: session.ProviderError},
}

func (b builder) add(e session.Event) {
	e.ID = fmt.Sprint("id", len(b.Events)+1)
	b.Events = append(b.Events, e)
}

func unescape(text string) string { return strings.ReplaceAll(text, `\n`, "\n") }

func (b builder) addLine(line string) {
	verb, rest, _ := strings.Cut(line, " ")
	input, output, hasResult := strings.Cut(rest, " ->")
	file, change, _ := strings.Cut(unescape(rest), ": ")
	switch e, isTalk := speakers[strings.TrimSuffix(verb, ":")]; {
	case line == "":
	case isTalk:
		e.Text = unescape(rest)
		b.add(e)
	case line == "interrupt":
		b.add(session.Event{Kind: session.Interrupt, Text: "[interrupted]"})
	case line == "compaction":
		b.add(session.Event{Kind: session.Compaction})
	case verb == "$":
		b.addCall("Bash", []session.Arg{{Name: "command", Value: unescape(input)}}, output, hasResult)
	case verb == "edit":
		before, after, _ := strings.Cut(change, " =>")
		b.addCall("Edit", []session.Arg{{Name: "path", Value: file}, {Name: "old", Value: before}, {Name: "new", Value: strings.TrimPrefix(after, " ")}}, "ok", true)
	case verb == "write":
		b.addCall("Write", []session.Arg{{Name: "path", Value: file}, {Name: "content", Value: change}}, "ok", true)
	case verb == "call":
		tool, object, _ := strings.Cut(input, " ")
		b.addCall(tool, argsOf(object), output, hasResult)
	default:
		panic("unknown line in a script: " + line)
	}
}

func (b builder) addCall(tool string, args []session.Arg, output string, hasResult bool) {
	id := fmt.Sprint("call", len(b.Events))
	b.add(session.Event{Kind: session.ToolCall, CallID: id, Tool: tool, Args: args})
	if !hasResult {
		return
	}
	result := session.Event{Kind: session.ToolResult, CallID: id, Outcome: session.OK, Text: unescape(strings.TrimSpace(output))}
	if text, failed := strings.CutPrefix(result.Text, "!"); failed {
		result.Outcome, result.Text = session.Failed, strings.TrimSpace(text)
		if tool == "Bash" {
			result.ExitCode = new(1)
		}
	} else if result.Text == "declined" {
		result.Outcome = session.Rejected
	}
	b.add(result)
}

func argsOf(object string) []session.Arg {
	var args []session.Arg
	d := jsontext.NewDecoder(strings.NewReader(object))
	_, _ = d.ReadToken() // the brace; a call with no object has no arguments
	for d.PeekKind() == '"' {
		token, _ := d.ReadToken()
		arg := session.Arg{Name: token.String()}
		token, _ = d.ReadToken()
		arg.Value, arg.IsJSON = token.String(), token.Kind() != '"'
		args = append(args, arg)
	}
	return args
}
