package openai_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/vitals/vitals/pipeline/formats/internal/logtest"
)

func calls(ids ...string) string {
	for i, id := range ids {
		ids[i] = fmt.Sprintf(`{"id":%q,"function":{"name":"f","arguments":"{}"}}`, id)
	}
	return `{"role":"assistant","content":null,"tool_calls":[` + strings.Join(ids, ",") + "]}"
}

func result(id string) string {
	return fmt.Sprintf(`{"role":"tool","tool_call_id":%q,"content":"done"}`, id)
}

func TestOnlyLeadingSystemMessagesAreThePrompt(t *testing.T) {
	t.Parallel()
	s := read(t, `{"role":"system","content":"a"}`, `{"role":"Developer","content":"b"}`, question, `{"role":"system","content":"c"}`)
	logtest.Events(t, s, "injected system_prompt: a", "injected system_prompt: b", "human: Hi", "injected: c")
}

func TestCallIsReadInEachSpelling(t *testing.T) {
	t.Parallel()
	for _, fields := range []string{
		`"tool_calls":[{"function":{"name":"find","arguments":"{\"q\": \"x\", \"in\": [1, 2]}"}}]`,
		`"tool_calls":[{"function":{"name":"find","arguments":{"q":"x","in":[1, 2]}}}]`,
		`"tool_calls":[{"name":"find","args":{"q":"x","in":[1,2]}},null,{}]`,
		`"function_call":{"name":"find","arguments":"{\"q\":\"x\",\"in\":[1,2]}"}`,
		`"content":[{"type":"tool_use","name":"find","input":{"q":"x","in":[1,2]}}]`,
	} {
		logtest.Events(t, read(t, question, `{"role":"assistant",`+fields+"}"), "human: Hi", "tool_call find: q=x in=[1,2]")
	}
}

func TestMalformedArgumentsStayText(t *testing.T) {
	t.Parallel()
	for _, arguments := range []string{`{"q": "x`, `{"q":1}{"q":2}`, "ls -l"} {
		s := read(t, `{"role":"assistant","tool_calls":[{"function":{"name":"f","arguments":`+logtest.Quote(arguments)+`}}]}`)
		logtest.Events(t, s, "tool_call f: "+arguments)
	}
}

func TestResultsFindTheirCalls(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		messages []string
		want     []int
	}{
		"by id in any order":       {[]string{calls("a", "b"), result("b"), result("a")}, []int{1, 0}},
		"with no ids":              {[]string{calls("", ""), result(""), result("")}, []int{0, 1}},
		"with ids only on calls":   {[]string{calls("a", "b"), result(""), result("")}, []int{0, 1}},
		"with ids only on results": {[]string{calls("", ""), result("f"), result("f")}, []int{0, 1}},
		"with some ids":            {[]string{calls("a", "b", "c"), result("b"), result(""), result("")}, []int{1, 0, 2}},
		"with one id for all":      {[]string{calls("0", "0"), result("0"), result("0"), calls("0"), result("0")}, []int{0, 1, 2}},
		"past an unanswered call":  {[]string{calls("0"), question, calls("0"), result("0")}, []int{1}},
		"but not another's":        {[]string{calls("a"), result("lost"), result("a")}, []int{-1, 0}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			logtest.Equal(t, logtest.Answered(t, read(t, c.messages...)), c.want)
		})
	}
}

func TestResponsesItemsAreCallsAndResults(t *testing.T) {
	t.Parallel()
	s := read(t, question,
		`{"type":"function_call","call_id":"c","name":"find","arguments":"{\"q\":\"x\"}"}`,
		`{"type":"function_call_output","call_id":"c","output":"Error: none found"}`)
	logtest.Events(t, s, "human: Hi", "tool_call find: q=x", "tool_result failed: Error: none found")
}

func TestAnthropicResultIsNoHumanTurn(t *testing.T) {
	t.Parallel()
	s := read(t, `{"role":"user","content":[{"type":"tool_result","tool_use_id":"c","content":"no","is_error":true}]}`)
	logtest.Events(t, s, "tool_result failed: no")
}

func TestFlagBeatsTheShapeButNotAnExitCode(t *testing.T) {
	t.Parallel()
	for fields, want := range map[string]string{
		`"content":"Error: x"`:                     "failed: Error: x",
		`"content":"Error: x","is_error":false`:    "ok: Error: x",
		`"content":"Error: x","is_error":"?"`:      "failed: Error: x",
		`"content":"no","is_error":true`:           "failed: no",
		`"content":"no","status":"error"`:          "failed: no",
		`"content":"Exit code 1","is_error":false`: "failed 1: Exit code 1",
	} {
		logtest.Events(t, read(t, `{"role":"tool",`+fields+"}"), "tool_result "+want)
	}
}

func TestDataThatAToolReturnedIsKeptAsJSON(t *testing.T) {
	t.Parallel()
	for content, want := range map[string]string{
		`{"error": "no seat"}`:               `failed: {"error":"no seat"}`,
		`[{"id": 1}, {"id": 2}]`:             `ok: [{"id":1},{"id":2}]`,
		`[{"type":"train","source":"Rome"}]`: `ok: [{"type":"train","source":"Rome"}]`,
		`[{"type":"file","name":"a.txt"}]`:   `ok: [{"type":"file","name":"a.txt"}]`,
		`["a", "b"]`:                         `ok: ["a","b"]`,
		`[]`:                                 `ok: []`,
		`12.50`:                              `ok: 12.50`,
		`null`:                               `ok:`,
	} {
		logtest.Events(t, read(t, `{"role":"tool","content":`+content+"}"), "tool_result "+want)
	}
}

func TestBlocksAreJoinedWithoutReasoningOrUnknownOnes(t *testing.T) {
	t.Parallel()
	s := read(t,
		`{"role":"user","content":{"type":"text","text":"alone"}}`,
		`{"role":"assistant","content":[{"type":"cache_point"},{"type":"reasoning","text":"hm"},`+
			`{"type":"text","text":"a","source":"web"},{"type":"output_text","text":"b"}]}`)
	logtest.Events(t, s, "human: alone", "assistant: a\nb")
}

func TestAttachmentsAreKeptAsTypeAndSize(t *testing.T) {
	t.Parallel()
	for block, want := range map[string]string{
		`{"type":"image_url","image_url":{"url":"data:image\/png;base64,AA\/AAA=="}}`: "[image/png 4]",
		`{"type":"image_url","image_url":{"url":"https://example.com/a.png"}}`:        "[image_url 0]",
		`{"type":"input_audio","input_audio":{"data":"AAAA","format":"wav"}}`:         "[input_audio 3]",
		`{"type":"file","file":{"file_data":"data:application/pdf;base64,AAAA"}}`:     "[application/pdf 3]",
		`{"type":"input_file","file_data":"data:application/pdf;base64,AAAA"}`:        "[application/pdf 3]",
		`{"type":"image","data":"AAAA","mimeType":"image/gif"}`:                       "[image/gif 3]",
	} {
		logtest.Events(t, read(t, `{"role":"user","content":[`+block+"]}"), "human: "+want)
	}
}

func TestEmptyRefusedAndCutAnswersAreAnswers(t *testing.T) {
	t.Parallel()
	s := read(t,
		`{"role":"assistant","content":[],"function_call":"auto"}`,
		`{"role":"assistant","content":null,"refusal":"I can't"}`,
		`{"role":"assistant","content":"And the","finish_reason":"length"}`)
	logtest.Events(t, s, "assistant:", "assistant: I can't", "assistant truncated: And the")
}
