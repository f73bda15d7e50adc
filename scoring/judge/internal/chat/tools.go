package chat

import (
	"bytes"
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/sashabaranov/go-openai"

	"github.com/vitals/vitals/scoring/session"
)

// OpenAI's limits.
const (
	maxTools     = 128
	maxNameBytes = 64
)

// A function's arguments must be an object, so free text travels under this name.
const textArgument = "input"

// Tools is what a session's calls show of its tools. Logs keep no definitions.
type Tools struct {
	list            []*tool
	byName, byAlias map[string]*tool
}

type tool struct {
	name string
	// alias is the name as the API takes it.
	alias     string
	calls     int
	takesText bool
	input     shape
}

// ToolsOf infers the tools from their calls.
func ToolsOf(events []session.Event) *Tools {
	ts := &Tools{byName: map[string]*tool{}, byAlias: map[string]*tool{}}
	for i := range events {
		e := &events[i]
		if e.Kind != session.ToolCall {
			continue
		}
		t := ts.byName[e.Tool]
		if t == nil {
			t = &tool{name: e.Tool}
			ts.list, ts.byName[e.Tool] = append(ts.list, t), t
		}
		t.calls, t.takesText = t.calls+1, t.takesText || e.Text != ""
		t.input.observeJSON(objectOf(e))
	}
	for _, t := range ts.list {
		base := acceptedName(t.name)
		t.alias = base
		for n := 2; ts.byAlias[t.alias] != nil || t.alias != t.name && ts.byName[t.alias] != nil; n++ {
			suffix := "_" + strconv.Itoa(n)
			t.alias = base[:min(len(base), maxNameBytes-len(suffix))] + suffix
		}
		ts.byAlias[t.alias] = t
	}
	slices.SortStableFunc(ts.list, func(a, b *tool) int { return cmp.Compare(b.calls, a.calls) })
	return ts
}

// acceptedName keeps the end of a long name, since an MCP server's comes first.
func acceptedName(name string) string {
	name = strings.Map(func(r rune) rune {
		if r == '-' || r >= '0' && r <= '9' || r >= 'A' && r <= 'Z' || r >= 'a' && r <= 'z' {
			return r
		}
		return '_'
	}, cmp.Or(name, "tool"))
	return name[max(len(name)-maxNameBytes, 0):]
}

// Definitions returns the most used tools, as many as a request may hold.
func (ts *Tools) Definitions() []openai.Tool {
	var definitions []openai.Tool
	for _, t := range ts.list[:min(len(ts.list), maxTools)] {
		definitions = append(definitions, openai.Tool{
			Type: openai.ToolTypeFunction, Function: &openai.FunctionDefinition{Name: t.alias, Parameters: t.input.schema()},
		})
	}
	return definitions
}

func (ts *Tools) function(call *session.Event) openai.FunctionCall {
	name := acceptedName(call.Tool)
	if t := ts.byName[call.Tool]; t != nil {
		name = t.alias
	}
	return openai.FunctionCall{Name: name, Arguments: objectOf(call)}
}

// objectOf returns a valid object. Of an argument that was given twice it keeps the last, as parsers do.
func objectOf(call *session.Event) string {
	once, seen := session.Event{Text: call.Text}, map[string]bool{}
	for _, arg := range slices.Backward(call.Args) {
		if !seen[arg.Name] {
			once.Args, seen[arg.Name] = append(once.Args, arg), true
		}
	}
	slices.Reverse(once.Args)
	arguments := once.Arguments()
	if call.Text == "" && jsontext.Value(arguments).IsValid() {
		return arguments
	}
	return (&session.Event{Args: []session.Arg{{Name: textArgument, Value: arguments}}}).Arguments()
}

var lenient = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

// Call returns a model's call as the session would have recorded it.
func (ts *Tools) Call(alias, arguments string) session.Event {
	call := session.Event{Kind: session.ToolCall, Tool: alias}
	if value := jsontext.Value(arguments); value.Kind() == '{' && value.IsValid(lenient...) {
		call.Args = argsOf(value)
	} else {
		call.Text = strings.TrimSpace(arguments)
	}
	if t := ts.byAlias[alias]; t != nil {
		call.Tool = t.name
		if t.takesText && len(call.Args) == 1 && call.Args[0].Name == textArgument && !call.Args[0].IsJSON {
			call.Text, call.Args = call.Args[0].Value, nil
		}
	}
	return call
}

// argsOf takes a valid object, so no step can fail.
func argsOf(object jsontext.Value) (args []session.Arg) {
	d := jsontext.NewDecoder(bytes.NewReader(object), lenient...)
	_, _ = d.ReadToken()
	for d.PeekKind() == '"' {
		name, _ := d.ReadToken()
		arg := session.Arg{Name: name.String()}
		if arg.IsJSON = d.PeekKind() != '"'; arg.IsJSON {
			value, _ := d.ReadValue()
			value = value.Clone()
			_ = value.Compact()
			arg.Value = string(value)
		} else {
			text, _ := d.ReadToken()
			arg.Value = text.String()
		}
		args = append(args, arg)
	}
	return args
}
