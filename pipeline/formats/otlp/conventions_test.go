package otlp

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/internal/testenv/script"
	"github.com/vitals/vitals/pipeline/formats/internal/logtest"
	"github.com/vitals/vitals/scoring/session"
)

const (
	chatMessages = `[{"role":"system","content":"Be brief."},{"role":"user","content":"List it."},
		{"role":"assistant","tool_calls":[{"id":"c1","function":{"name":"ls","arguments":"{\"depth\": 2}"}}]},
		{"role":"tool","tool_call_id":"c1","content":"a.txt"}]`
	chatResponse = `{"choices":[{"finish_reason":"length","message":{"role":"assistant","content":"One fi"}}]}`
)

func withEvents(events ...script.SpanEvent) script.Span {
	s := at("s", 0, 1, object{"gen_ai.operation.name": "chat"})
	s.Events = events
	return s
}

func event(name string, attributes object) script.SpanEvent {
	return script.SpanEvent{Name: "gen_ai." + name, Attributes: attributes}
}

// forms has one call in each way that instrumentations write it.
func forms() map[string]script.Span {
	message := func(role string, parts ...any) object { return object{"role": role, "parts": parts} }
	structured := object{
		"gen_ai.operation.name":      "chat",
		"gen_ai.system_instructions": []any{object{"type": "text", "content": "Be brief."}},
		"gen_ai.input.messages": []any{
			message("user", object{"type": "text", "content": "List it."}),
			message("assistant", object{"type": "reasoning", "content": "Hm."}, object{"type": "tool_call", "id": "c1", "name": "ls", "arguments": object{"depth": 2}}),
			message("tool", object{"type": "tool_call_response", "id": "c1", "response": "a.txt"}),
		},
		"gen_ai.output.messages":         []any{message("assistant", object{"type": "text", "content": "One fi"})},
		"gen_ai.response.finish_reasons": []any{"length"},
		"gen_ai.request.stream":          true,
		"gen_ai.request.temperature":     0.5,
	}
	asStrings := object{}
	for key, value := range structured {
		asStrings[key] = strings.Trim(asJSON(value), `"`)
	}
	return map[string]script.Span{
		"structured values": at("s", 0, 1, structured),
		"JSON strings":      at("s", 0, 1, asStrings),
		"details event":     withEvents(event("client.inference.operation.details", asStrings)),
		"indexed": at("s", 0, 1, object{
			"llm.request.type":     "chat",
			"gen_ai.prompt.0.role": "system", "gen_ai.prompt.0.content": "Be brief.",
			"gen_ai.prompt.1.role": "user", "gen_ai.prompt.1.content": `[{"type": "text", "text": "List it."}]`,
			"gen_ai.prompt.2.role": "assistant", "gen_ai.prompt.2.tool_calls.0.id": "c1",
			"gen_ai.prompt.2.tool_calls.0.name": "ls", "gen_ai.prompt.2.tool_calls.0.arguments": `{"depth":2}`,
			"gen_ai.prompt.10.role": "tool", "gen_ai.prompt.10.tool_call_id": "c1", "gen_ai.prompt.10.content": "a.txt",
			"gen_ai.completion.0.content": "One fi", "gen_ai.completion.0.finish_reason": "length",
		}),
		"content events": withEvents(
			event("content.prompt", object{"gen_ai.prompt": chatMessages}),
			event("content.completion", object{"gen_ai.completion": `[{"role":"assistant","content":"One fi","finish_reason":"length"}]`})),
		"message events": withEvents(
			event("system.message", object{"gen_ai.event.content": `{"content":"Be brief."}`}),
			event("user.message", object{"content": "List it."}),
			event("assistant.message", object{"tool_calls": `[{"id":"c1","function":{"name":"ls","arguments":{"depth":2}}}]`}),
			event("tool.message", object{"gen_ai.event.content": `{"id":"c1","content":"a.txt"}`}),
			event("choice", object{"gen_ai.event.content": `{"finish_reason":"length","message":{"content":"One fi"}}`})),
		"message events of Bedrock's blocks": withEvents(
			event("system.message", object{"content": `[{"text":"Be brief."}]`}),
			event("user.message", object{"content": `[{"text":"List it."}]`}),
			event("assistant.message", object{"content": `[{"toolUse":{"toolUseId":"c1","name":"ls","input":{"depth":2}}}]`}),
			event("tool.message", object{"content": `[{"toolResult":{"toolUseId":"c1","status":"success","content":[{"text":"a.txt"}]}}]`}),
			event("choice", object{"finish_reason": "max_tokens", "message": `[{"text":"One fi"}]`})),
		"OpenInference": at("s", 0, 1, object{
			openInferenceKind: "LLM", "llm.finish_reason": "length",
			"llm.input_messages.0.message.role": "system", "llm.input_messages.0.message.content": "Be brief.",
			"llm.input_messages.1.message.role": "user", "llm.input_messages.1.message.contents.0.message_content.text": "List it.",
			"llm.input_messages.2.message.role": "assistant", "llm.input_messages.2.message.tool_calls.0.tool_call.id": "c1",
			"llm.input_messages.2.message.tool_calls.0.tool_call.function.name":      "ls",
			"llm.input_messages.2.message.tool_calls.0.tool_call.function.arguments": `{"depth": 2}`,
			"llm.input_messages.3.message.role":                                      "tool", "llm.input_messages.3.message.tool_call_id": "c1", "llm.input_messages.3.message.content": "a.txt",
			"llm.output_messages.0.message.role": "assistant", "llm.output_messages.0.message.content": "One fi",
		}),
		"OpenInference's request and response": at("s", 0, 1, object{
			openInferenceKind: "LLM", "input.value": `{"messages":` + chatMessages + `}`, "output.value": chatResponse,
		}),
	}
}

func TestEveryFormOfACallGivesTheSameEvents(t *testing.T) {
	t.Parallel()
	for name, s := range forms() {
		t.Run(name, func(t *testing.T) {
			got := sessionOf(t, s)
			logtest.Events(t, got, "injected system_prompt: Be brief.", "human: List it.", "tool_call ls: depth=2", "tool_result ok: a.txt", "assistant truncated: One fi")
			logtest.Equal(t, logtest.Answered(t, got), []int{0})
		})
	}
}

func TestCachedTokensAreCountedApart(t *testing.T) {
	t.Parallel()
	for _, usage := range []object{
		{"gen_ai.usage.input_tokens": 130, "gen_ai.usage.cache_read.input_tokens": 100, "gen_ai.usage.cache_creation.input_tokens": 20},
		{"gen_ai.usage.prompt_tokens": "10", "gen_ai.usage.cache_read_input_tokens": 100.0, "gen_ai.usage.cache_creation_input_tokens": 20},
		{"llm.token_count.prompt": 130, "llm.token_count.prompt_details.cache_read": 100, "llm.token_count.prompt_details.cache_write": 20},
	} {
		s := call(0, "user: Hi", "assistant: Hello")
		for key, value := range usage {
			s = with(s, key, value)
		}
		logtest.Equal(t, sessionOf(t, s).Tokens, session.Tokens{Input: 10, Output: 1, CacheRead: 100, CacheWrite: 20})
	}
}

func TestImageIsKeptAsTypeAndSize(t *testing.T) {
	t.Parallel()
	logtest.Events(t, sessionOf(t, at("s", 0, 1, object{
		"gen_ai.input.messages": `[{"role":"user","parts":[{"type":"blob","modality":"image","mime_type":"image/png","content":"AAAAAA=="}]}]`,
	})), "human: [image/png 4]")
	logtest.Events(t, sessionOf(t, at("s", 0, 1, object{
		"llm.input_messages.0.message.role":                                       "user",
		"llm.input_messages.0.message.contents.0.message_content.image.image.url": "data:image/png;base64,AAAAAA==",
	})), "human: [image/png 4]")
}

func TestToolsDataIsNotTakenForBlocks(t *testing.T) {
	t.Parallel()
	for _, data := range []string{
		`[{"name":"a.txt","type":"file"}]`, `[{"type":"blob","sha":"9a1e"}]`, `[{"author":"kim","text":"Ship it"}]`,
		`[{"type":"text","text":"a"},{"rows":2}]`, `[1,2]`, `[]`,
	} {
		logtest.Equal(t, sessionOf(t, call(0, "user: A", "call c1 ls", "result c1 "+data, "assistant: 1")).Events[2].Text, data)
	}
}

func TestSpansWithoutTextMakeNoSession(t *testing.T) {
	t.Parallel()
	got := sessionsOf(t,
		in("a", at("s", 0, 1, object{"gen_ai.operation.name": "chat", "gen_ai.usage.input_tokens": 5})), in("a", tool(2, "c1", "ls", "")),
		in("b", at("s", 0, 1, object{"gen_ai.prompt.0.role": "user", "gen_ai.completion.0.role": "assistant"})),
		in("c", at("s", 0, 1, object{"llm.input_messages.0.message.role": "user", "llm.input_messages.0.message.content": hidden, "input.value": hidden})),
		in("d", at("s", 0, 1, object{"gen_ai.operation.name": "embeddings", "gen_ai.prompt.0.content": "A page to index."})),
		in("e", at("s", 0, 1, object{"gen_ai.input.messages": `[{"role":"user","parts":[{"type":"te`})),
		in("f", at("s", 0, 1, object{"http.method": "GET", "session.id": "s1"})))
	logtest.Equal(t, len(got), 0)
}

func TestRealTraceWithThreeSpansForEachCall(t *testing.T) {
	t.Parallel()
	export, err := os.ReadFile(filepath.Join(testenv.Shared(t, "logs", "otlp"), "kagent", "tempo_export_with_batches.json"))
	if err != nil {
		t.Fatal(err)
	}
	s := logtest.Session(t, Format, string(export))
	var kinds []session.Kind
	for _, e := range s.Events {
		kinds = append(kinds, e.Kind)
	}
	logtest.Equal(t, kinds, []session.Kind{session.Injected, session.Human, session.ToolCall, session.ToolResult, session.Assistant})
	logtest.Equal(t, s.Tokens, session.Tokens{Input: 2256 + 2392, Output: 13 + 116})
	logtest.Equal(t, []string{s.Agent, s.ID[:12], s.Model}, []string{"helm-agent", "ctx-eff35888", "gpt-4.1-mini-2025-04-14"})
}
