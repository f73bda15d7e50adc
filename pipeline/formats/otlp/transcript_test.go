package otlp

import (
	"strings"
	"testing"

	"github.com/vitals/vitals/internal/testenv/script"
	"github.com/vitals/vitals/pipeline/formats/internal/logtest"
)

func TestEachEventComesOnce(t *testing.T) {
	t.Parallel()
	wrapper := at("wrapper", 0, 9, call(0, "user: Hi", "assistant: Hello").Attributes)
	textless := with(with(call(1, "user: Hi", "assistant: Hello"), "gen_ai.input.messages", ""), "gen_ai.output.messages", "")
	agent := at("agent", 0, 9, object{openInferenceKind: "AGENT", "input.value": "List it.", "output.value": "One file."})
	for name, c := range map[string]struct {
		spans  []script.Span
		events string
	}{
		"the same words twice": {
			[]script.Span{call(0, "user: Go", "assistant: Done"), call(2, "user: Go", "assistant: Done", "user: Go", "assistant: Done")},
			"human: Go | assistant: Done | human: Go | assistant: Done",
		},
		"a lost span": {
			[]script.Span{call(0, "user: Go", "assistant: Done"), call(4, "user: Go", "assistant: Done", "user: Go", "assistant: Done", "user: Go", "assistant: End")},
			"human: Go | assistant: Done | human: Go | assistant: Done | human: Go | assistant: End",
		},
		"a sliding window": {
			[]script.Span{call(0, "user: Go", "assistant: 1"), call(2, "assistant: 1", "user: Go", "assistant: 1"), call(4, "assistant: 1", "user: Go", "assistant: 2")},
			"human: Go | assistant: 1 | human: Go | assistant: 1 | human: Go | assistant: 2",
		},
		"history that the provider keeps": {
			[]script.Span{named(call(0, "user: Go", "call c1 ls"), "s"), call(2, "result c1 a", "assistant: 1"), in("u", named(call(4, "user: Go", "assistant: 2"), "s"))},
			"human: Go | tool_call ls: | tool_result ok: a | assistant: 1 | human: Go | assistant: 2",
		},
		"a system prompt that changes": {
			[]script.Span{call(0, "system: 9:00", "user: A", "assistant: 1"), call(2, "system: 9:01", "user: A", "assistant: 1", "user: B", "assistant: 2")},
			"injected system_prompt: 9:00 | human: A | assistant: 1 | human: B | assistant: 2",
		},
		"a summary and a shortened result": {
			[]script.Span{
				call(0, "user: A", "call c1 ls"), call(2, "user: A", "call c1 ls", "result c1 long", "assistant: 1"),
				call(4, "user: So far", "call c1 ls", "result c1 cut", "assistant: 1", "user: B", "assistant: 2"),
			},
			"human: A | tool_call ls: | tool_result ok: long | assistant: 1 | human: B | assistant: 2",
		},
		"an answer that is sent back reworded": {
			[]script.Span{call(0, "user: A", "assistant: <think/>1"), call(2, "user: A", "assistant: 1", "user: B", "assistant: 2")},
			"human: A | assistant: <think/>1 | human: B | assistant: 2",
		},
		"a retry in another trace": {
			[]script.Span{named(failing(call(0, "user: A", "assistant: -"), "Overloaded"), "s"), in("u", named(call(2, "user: A", "assistant: 1"), "s"))},
			"human: A | provider_error: Overloaded | assistant: 1",
		},
		"a failure without its input": {
			[]script.Span{call(0, "user: A", "assistant: 1"), failing(at("x", 2, 3, object{"gen_ai.operation.name": "chat"}), "Timeout")},
			"human: A | assistant: 1 | provider_error: Timeout",
		},
		"a call that was broken off": {
			[]script.Span{with(failing(call(0, "user: A", "assistant: -"), "Stop"), "error.type", "asyncio.CancelledError")},
			"human: A | interrupt:",
		},
		"a call for a title": {
			[]script.Span{call(0, "user: A", "call c1 ls"), call(1, "user: Name this chat", "assistant: Files"), call(2, "user: A", "call c1 ls", "result c1 a", "assistant: 1")},
			"human: A | tool_call ls: | tool_result ok: a | assistant: 1",
		},
		"a framework around its client":       {[]script.Span{wrapper, under(wrapper, call(1, "user: Hi", "assistant: Hello"))}, "human: Hi | assistant: Hello"},
		"a framework beside its client":       {[]script.Span{wrapper, call(1, "user: Hi", "assistant: Hello")}, "human: Hi | assistant: Hello"},
		"a framework that got past a failure": {[]script.Span{wrapper, under(wrapper, failing(textless, "Overloaded"))}, "human: Hi | assistant: Hello"},
		"only an agent and its tools": {
			[]script.Span{agent, tool(2, "", "ls", "a")},
			"human: List it. | tool_call ls: | tool_result ok: a | assistant: One file.",
		},
		"a result that no model was sent": {
			[]script.Span{call(0, "user: A", "call c1 ls"), failing(tool(2, "c1", "ls", ""), "No such folder")},
			"human: A | tool_call ls: | tool_result failed: No such folder",
		},
		"a failure that only the tool's span knows": {
			[]script.Span{
				call(0, "user: A", "call 0 ls"), call(4, "user: A", "call 0 ls", "result 0 a", "call 0 ls"), failing(tool(6, "0", "ls", ""), "Oops"),
				call(8, "user: A", "call 0 ls", "result 0 a", "call 0 ls", "result 0 b", "assistant: 1"),
			},
			"human: A | tool_call ls: | tool_result ok: a | tool_call ls: | tool_result failed: b | assistant: 1",
		},
		"a rejection": {
			[]script.Span{call(0, "user: A", "call c1 rm"), failing(tool(2, "", "rm", "The user declined this call."), "Denied")},
			"human: A | tool_call rm: | tool_result rejected: The user declined this call.",
		},
	} {
		t.Run(name, func(t *testing.T) { logtest.Events(t, sessionOf(t, c.spans...), strings.Split(c.events, " | ")...) })
	}
}

func TestCallThatIsRecordedTwiceIsBilledOnce(t *testing.T) {
	t.Parallel()
	inner := call(1, "user: Hi", "assistant: Hello")
	wrapper := at("wrapper", 0, 9, inner.Attributes)
	agent := at("agent", 0, 9, object{"gen_ai.operation.name": "invoke_agent", "gen_ai.usage.output_tokens": 1})
	unbilled := with(inner, "gen_ai.usage.output_tokens", 0)
	for _, spans := range [][]script.Span{{wrapper, inner}, {wrapper, under(wrapper, inner)}, {wrapper, under(wrapper, unbilled)}, {agent, inner}, {agent, unbilled}} {
		logtest.Equal(t, sessionOf(t, spans...).Tokens.Output, 1)
	}
}
