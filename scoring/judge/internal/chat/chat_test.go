package chat

import (
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/sashabaranov/go-openai"

	"github.com/vitals/vitals/scoring/session"
)

var validName = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)

// CheckRequest applies the rules of the strictest endpoints.
func CheckRequest(t *testing.T, events []session.Event) []openai.ChatCompletionMessage {
	t.Helper()
	tools := ToolsOf(events)
	defined := map[string]bool{}
	for _, tool := range tools.Definitions() {
		if name := tool.Function.Name; !validName.MatchString(name) || defined[name] || tool.Function.Parameters.(map[string]any)["type"] != "object" {
			t.Errorf("the tool %q is not valid", name)
		}
		defined[tool.Function.Name] = true
	}

	messages := Messages(events, tools, true)
	follows := map[string]string{"": "system user", "system": "user", "user": "assistant", "assistant": "user tool", "tool": "tool user assistant"}
	previous, ids := "", map[string]bool{}
	var due []string
	for i, m := range messages {
		if !strings.Contains(follows[previous], m.Role) || strings.TrimSpace(m.Content) == "" && len(m.ToolCalls) == 0 {
			t.Fatalf("message %d, of the %s, is empty or can't follow the %s", i, m.Role, previous)
		}
		if previous = m.Role; (m.Role == "tool") != (len(due) > 0) || m.Role == "tool" && m.ToolCallID != due[0] {
			t.Fatalf("message %d answers %q, and %q are due", i, m.ToolCallID, due)
		} else if m.Role == "tool" {
			due = due[1:]
		}
		for _, call := range m.ToolCalls {
			if arguments := jsontext.Value(call.Function.Arguments); !defined[call.Function.Name] || ids[call.ID] || len(call.ID) != 9 || !arguments.IsValid() || arguments.Kind() != '{' {
				t.Errorf("the call %+v is not valid", call)
			}
			due, ids[call.ID] = append(due, call.ID), true
		}
	}
	if len(due) > 0 || previous != "user" && previous != "tool" {
		t.Errorf("the request ends with the %s, and %q are due", previous, due)
	}
	return messages
}

func call(id, tool string, args ...session.Arg) session.Event {
	return session.Event{Kind: session.ToolCall, CallID: id, Tool: tool, Args: args}
}

func TestOddHistoryIsMadeValid(t *testing.T) {
	t.Parallel()
	var got []string
	for _, m := range CheckRequest(t, []session.Event{
		call("a", "files.read"), call("b", "files read"), call("c", "files_read"),
		{Kind: session.Injected, Text: "reminder"},
		{Kind: session.ToolResult, CallID: "b", Outcome: session.Failed},
		{Kind: session.ToolResult, CallID: "a", Text: "no", ExitCode: new(2)},
		{Kind: session.ToolResult, CallID: "lost", Text: "late"},
		{Kind: session.Injected, Purpose: session.SystemPrompt, Text: "rules"},
		{Kind: session.Assistant},
	}) {
		got = append(got, m.Role+" "+m.Content)
	}
	want := []string{
		"system rules", "user " + noOpening, "assistant ", "tool no\n[exit code 2]", "tool [failed]", "tool " + noResult,
		"user reminder\n\n[A tool's output:]\nlate", "assistant " + noText, "user " + goOn,
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestCallsComeBackAsTheyWereRecorded(t *testing.T) {
	t.Parallel()
	long := "mcp__" + strings.Repeat("x", 70)
	calls := []session.Event{
		call("", "a"+long), call("", "b"+long), call("", ""), call("", "поиск", session.Arg{Name: "q", Value: `"é"`}),
		call("", "plan", session.Arg{Name: "steps", Value: `[{"n":12345678901234567890}]`, IsJSON: true}, session.Arg{Name: "input", Value: "x"}),
		{Kind: session.ToolCall, Tool: "apply_patch", Text: "*** Begin Patch"},
	}
	CheckRequest(t, calls)
	tools := ToolsOf(calls)
	for _, want := range calls {
		function := tools.function(&want)
		if got := tools.Call(function.Name, function.Arguments); !reflect.DeepEqual(got, want) {
			t.Errorf("%+v came back as %+v", want, got)
		}
	}
}

func TestSchemaIsInferredFromTheCalls(t *testing.T) {
	t.Parallel()
	events := []session.Event{
		call("", "t", session.Arg{Name: "n", Value: "1", IsJSON: true}, session.Arg{Name: "tags", Value: "[]", IsJSON: true}),
		call("", "t", session.Arg{Name: "n", Value: "1.5", IsJSON: true}),
	}
	for i := range maxTools {
		events = append([]session.Event{call("", fmt.Sprint("rare", i))}, events...)
	}
	definitions := ToolsOf(events).Definitions()
	got, _ := json.Marshal(definitions[0].Function.Parameters, json.Deterministic(true))
	const want = `{"properties":{"n":{"type":"number"},"tags":{"items":{"type":"string"},"type":"array"}},"required":["n"],"type":"object"}`
	if string(got) != want || len(definitions) != maxTools {
		t.Errorf("%d tools, the first with %s", len(definitions), got)
	}
}

func FuzzCall(f *testing.F) {
	for _, seed := range []string{`{"a":1,"a":"\ud83d"}`, `{"input":"x"}`, `{"a":1e999}`, `{"a":`, `[1]`, ""} {
		f.Add("tool", seed)
	}
	f.Fuzz(func(t *testing.T, name, arguments string) {
		CheckRequest(t, []session.Event{ToolsOf(nil).Call(name, arguments)})
	})
}
