package anthropic_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/vitals/vitals/pipeline/formats/anthropic"
	"github.com/vitals/vitals/pipeline/formats/internal/logtest"
	"github.com/vitals/vitals/scoring/session"
)

func FuzzRead(f *testing.F) { logtest.Fuzz(f, anthropic.Format) }

const (
	call   = `{"role":"assistant","content":[{"type":"tool_use","id":"c","name":"find","input":{"q":"x"}}]}`
	result = `{"role":"user","content":[{"type":"tool_result","tool_use_id":"c","content":"none","is_error":true}]}`
	answer = `{"role":"assistant","content":[{"type":"text","text":"Sorry"}]}`
	busy   = `{"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}`
)

func ask(text string) string { return fmt.Sprintf(`{"role":"user","content":%q}`, text) }

func request(messages ...string) string {
	return `{"model":"opus","max_tokens":9,"system":"Be brief","messages":[` + strings.Join(messages, ",") + "]}"
}

func response(message string) string {
	return `{"type":"message","stop_reason":"end_turn","usage":{"input_tokens":7,"output_tokens":2,"cache_read_input_tokens":1},` + message[1:]
}

func pair(request, response string) string {
	return `{"request":` + request + `,"response":` + response + "}"
}

func TestEveryRecordOfAnExchangeHoldsTheSameSession(t *testing.T) {
	t.Parallel()
	first, second := request(ask("Hi")), request(ask("Hi"), call, result)
	proxied := func(request, response string) string { return pair(`{"body":`+request+"}", `{"body":`+response+"}") }
	for name, lines := range map[string][]string{
		"pairs":          {pair(first, response(call)), pair(second, response(answer))},
		"a list of them": {"[" + pair(first, response(call)) + "," + pair(second, response(answer)) + "]"},
		"a proxy's":      {proxied(first, response(call)), proxied(second, response(answer))},
		"one a line":     {first, response(call), second, response(answer)},
		"one body":       {request(ask("Hi"), response(call), result, response(answer))},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := logtest.Session(t, anthropic.Format, lines...)
			logtest.Events(t, s, "injected system_prompt: Be brief", "human: Hi", "tool_call find: q=x", "tool_result failed: none", "assistant: Sorry")
			logtest.Equal(t, s.Tokens, session.Tokens{Input: 14, Output: 4, CacheRead: 2})
			logtest.Equal(t, s.Agent+" "+s.Model, "anthropic opus")
		})
	}
}

func TestInterleavedConversationsStayApartAndARetryDoesNot(t *testing.T) {
	t.Parallel()
	sessions := logtest.Sessions(t, anthropic.Format, "",
		pair(request(ask("A")), response(answer)),
		pair(request(ask("B")), busy),
		pair(request(ask("A"), answer, ask("More")), response(answer)),
		pair(request(ask("B")), response(answer)),
		pair(request(ask("A")), response(call)))
	logtest.Equal(t, len(sessions), 3)
	const system = "injected system_prompt: Be brief"
	logtest.Events(t, sessions[0], system, "human: A", "assistant: Sorry", "human: More", "assistant: Sorry")
	logtest.Events(t, sessions[1], system, "human: B", "provider_error: Overloaded", "assistant: Sorry")
	logtest.Events(t, sessions[2], system, "human: A", "tool_call find: q=x")
}

func TestHistoryThatTheClientRewroteIsStillOneSession(t *testing.T) {
	t.Parallel()
	s := logtest.Session(t, anthropic.Format,
		pair(request(ask("Hi"), call, result), response(answer)),
		pair(request(ask("Hi"), call, strings.Replace(result, "none", "[cleared]", 1), strings.Replace(answer, "Sorry", "Sorry.", 1), ask("Why?")), busy))
	logtest.Events(t, s, "injected system_prompt: Be brief", "human: Hi", "tool_call find: q=x", "tool_result failed: none",
		"assistant: Sorry", "human: Why?", "provider_error: Overloaded")
}

func TestNoConversationIsLostPastTheOpenOnes(t *testing.T) {
	t.Parallel()
	lines := make([]string, 1100)
	for i := range lines {
		lines[i] = pair(request(ask(fmt.Sprint(i))), response(answer))
	}
	logtest.Equal(t, len(logtest.Sessions(t, anthropic.Format, "", lines...)), len(lines))
}

func TestProvidersToolsComeInTheirOrderAndRemindersAreNoTurns(t *testing.T) {
	t.Parallel()
	s := logtest.Session(t, anthropic.Format, "["+ask("<system-reminder>Todo</system-reminder>")+`,{"role":"assistant","stop_reason":"max_tokens","content":[`+
		`{"type":"text","text":"Searching"},{"type":"server_tool_use","id":"s","name":"web_search","input":{}},`+
		`{"type":"web_search_tool_result","tool_use_id":"s","content":{"type":"web_search_tool_result_error"}},{"type":"text","text":"I could"}]}]`)
	logtest.Events(t, s, "injected: <system-reminder>Todo</system-reminder>", "assistant: Searching", "tool_call web_search:",
		`tool_result failed: {"type":"web_search_tool_result_error"}`, "assistant truncated: I could")
}

func TestRequestsWithoutResponsesAreOneSession(t *testing.T) {
	t.Parallel()
	sessions := logtest.Sessions(t, anthropic.Format, "", request(ask("Hi")), request(ask("Other")), request(ask("Hi"), call, result))
	logtest.Equal(t, len(sessions), 2)
	logtest.Events(t, sessions[1], "injected system_prompt: Be brief", "human: Hi", "tool_call find: q=x", "tool_result failed: none")
}

func TestPersonsRefusalIsNoFailure(t *testing.T) {
	t.Parallel()
	for _, refusal := range []string{"The user declined this call.", "The user doesn't want to proceed with this tool use."} {
		s := logtest.Session(t, anthropic.Format, call, strings.Replace(result, "none", refusal, 1), ask("[Request interrupted by user]"))
		logtest.Equal(t, s.Counts(), session.Counts{ToolCalls: 1, RejectedToolCalls: 1, Interrupts: 1})
	}
}
