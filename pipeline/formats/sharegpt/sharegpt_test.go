package sharegpt_test

import (
	"fmt"
	"testing"

	"github.com/vitals/vitals/pipeline/formats/internal/logtest"
	"github.com/vitals/vitals/pipeline/formats/sharegpt"
	"github.com/vitals/vitals/scoring/session"
)

func FuzzRead(f *testing.F) { logtest.Fuzz(f, sharegpt.Format) }

// read takes each turn as its speaker and its text.
func read(t *testing.T, turns ...string) *session.Session {
	t.Helper()
	list := `{"from":"human","value":"Hi"}`
	for i := 0; i < len(turns); i += 2 {
		list += fmt.Sprintf(`,{"from":%q,"value":%s}`, turns[i], logtest.Quote(turns[i+1]))
	}
	return logtest.Session(t, sharegpt.Format, `{"conversations":[`+list+"]}")
}

const call = `{"name":"find","arguments":{"q":"x"}}`

func TestEverySpellingOfACallIsTheSame(t *testing.T) {
	t.Parallel()
	for _, turns := range [][]string{
		{"function_call", call, "observation", "Error: no"},
		{"gpt", "<think>Hm</think>\n<tool_call>\n" + call + "\n</tool_call>", "tool", `<tool_response>{"tool_call_id":"c","name":"find","content":"Error: no"}</tool_response>`},
		{"gpt", "Action: find\nAction Input: {\n\"q\": \"x\"}", "function", "Error: no"},
		{"gpt", "<tool_call>" + call, "human", "<tool_response>\nError: no\n</tool_response>"},
		{"gpt", `<functioncall> {"name": "find", "arguments": '{"q": "x"}'} <|endoftext|>`, "human", "FUNCTION RESPONSE: Error: no"},
		{"gpt", "<function=find>\n<parameter=q>x</parameter>\n</function>", "human", "EXECUTION RESULT of [find]:\nError: no"},
		{"gpt", "<tool_call>\n<function=find>\n<parameter=q>\nx\n</parameter>\n</function>\n</tool_call>", "tool", "Error: no"},
	} {
		logtest.Events(t, read(t, turns...), "human: Hi", "tool_call find: q=x", "tool_result failed: Error: no")
	}
}

func TestCallsMadeTogetherShareOneList(t *testing.T) {
	t.Parallel()
	s := read(t, "function_call", "["+call+","+call+"]", "observation", `[{"name":"Ann","age":9},"Error: no"]`)
	logtest.Events(t, s, "human: Hi", "tool_call find: q=x", "tool_call find: q=x", `tool_result ok: {"name":"Ann","age":9}`, "tool_result failed: Error: no")
	logtest.Equal(t, logtest.Answered(t, s), []int{0, 1})
}

func TestListOfCallsIsReadAndARemarkIsNot(t *testing.T) {
	t.Parallel()
	s := read(t, "gpt", `[Find Shop(q="a), b", near=[1, 2]), stop()]`, "tool", `["one", "Error: no"]`, "gpt", "[see: the manual (page 2)]")
	logtest.Events(t, s, "human: Hi", `tool_call Find Shop: q="a), b", near=[1, 2]`, "tool_call stop:",
		"tool_result ok: one", "tool_result failed: Error: no", "assistant: [see: the manual (page 2)]")
}

func TestBrokenCallKeepsItsText(t *testing.T) {
	t.Parallel()
	logtest.Events(t, read(t, "gpt", "Wait <tool_call>{'name': 'find'</tool_call>"), "human: Hi", "assistant: Wait", "tool_call find: {'name': 'find'")
}

func TestTalkAboutTagsIsTalk(t *testing.T) {
	t.Parallel()
	const answer = "Put <think> first, then <tool_call> tags or <function=name> ones."
	logtest.Events(t, read(t, "gpt", answer, "human", "Observation: it works"), "human: Hi", "assistant: "+answer, "human: Observation: it works")
}

func TestEveryContainerHoldsTheSameSession(t *testing.T) {
	t.Parallel()
	const turns = `[{"from":"human","value":"Hi"},{"from":"gpt","value":"Hello"}]`
	want := read(t, "gpt", "Hello")
	for _, log := range []string{
		turns, "[" + turns + "]", `[{"conversation":` + turns + "}]", `{"messages":` + turns + "}",
		`{"conversations":[{"role":"user","content":"Hi"},{"role":"assistant","content":"Hello"}]}`,
	} {
		logtest.Equal(t, logtest.Session(t, sharegpt.Format, log), want)
	}
}
