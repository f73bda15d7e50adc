package responses_test

import (
	"strings"
	"testing"

	"github.com/vitals/vitals/pipeline/formats/internal/logtest"
	"github.com/vitals/vitals/pipeline/formats/responses"
	"github.com/vitals/vitals/scoring/session"
)

func FuzzRead(f *testing.F) { logtest.Fuzz(f, responses.Format) }

const answer = `{"type":"message","role":"assistant","content":[{"type":"output_text","text":"Done"}]}`

func TestEachToolIsACallWithItsOutcome(t *testing.T) {
	t.Parallel()
	for items, want := range map[string][]string{
		`{"type":"custom_tool_call","call_id":"c","name":"sql","input":"SELECT 1"},{"type":"custom_tool_call_output","call_id":"c","output":[{"type":"input_text","text":"1"}]}`: {
			"tool_call sql: SELECT 1", "tool_result ok: 1"},
		`{"type":"function_call","call_id":"c","name":"pay","arguments":"{}"},{"type":"function_call_output","call_id":"c","output":"Tool execution was not approved."}`: {
			"tool_call pay:", "tool_result rejected: Tool execution was not approved."},
		`{"type":"function_call","callId":"c","name":"pay"},{"type":"function_call_result","callId":"c","output":{"type":"text","text":"Error: no"}}`: {
			"tool_call pay:", "tool_result failed: Error: no"},
		`{"type":"local_shell_call","call_id":"c"},{"type":"local_shell_call_output","id":"c","output":"{\"output\":\"no\",\"metadata\":{\"exit_code\":2}}"}`: {
			"tool_call local_shell:", `tool_result failed 2: {"output":"no","metadata":{"exit_code":2}}`},
		`{"type":"shell_call","call_id":"c","action":{"commands":["a","b"]}},{"type":"shell_call_output","call_id":"c","output":[{"stderr":"slow","outcome":{"type":"timeout"}}]}`: {
			"tool_call shell: command=a\nb", "tool_result failed: slow"},
		`{"type":"apply_patch_call","call_id":"c","operation":{"path":"a.go"}},{"type":"apply_patch_call_output","call_id":"c","status":"failed","output":"no match"}`: {
			"tool_call apply_patch: path=a.go", "tool_result failed: no match"},
		`{"type":"computer_call","call_id":"c","action":{"x":1}},{"type":"computer_call_output","call_id":"c","output":{"type":"computer_screenshot","image_url":"data:image/png;base64,AAAA"}}`: {
			"tool_call computer: x=1", "tool_result ok: [image/png 3]"},
		`{"type":"code_interpreter_call","id":"c","code":"print(1)","outputs":[{"type":"logs","logs":"1"}]}`: {
			"tool_call code_interpreter: print(1)", "tool_result ok: 1"},
		`{"type":"mcp_approval_request","id":"a","name":"pay"},{"type":"mcp_approval_response","approval_request_id":"a","approve":false}`: {
			"tool_call pay:", "tool_result rejected:"},
		`{"type":"mcp_approval_request","id":"a","name":"pay"},{"type":"mcp_approval_response","approval_request_id":"a","approve":true},` +
			`{"type":"mcp_call","id":"c","approval_request_id":"a","name":"pay","error":"no funds"}`: {"tool_call pay:", "tool_result failed: no funds"},
	} {
		s := logtest.Session(t, responses.Format, "["+answer+","+items+"]")
		logtest.Events(t, s, append([]string{"assistant: Done"}, want...)...)
		logtest.Equal(t, logtest.Answered(t, s), []int{0})
	}
}

func TestResponsesAreJoinedByTheirIDs(t *testing.T) {
	t.Parallel()
	response := func(fields ...string) string {
		return `{"object":"response","model":"gpt-5","instructions":"Be brief",` + strings.Join(fields, ",") + "}"
	}
	sessions := logtest.Sessions(t, responses.Format, "",
		response(`"id":"a1","input":"Hi","output":[`+answer+"]", `"usage":{"input_tokens":9,"input_tokens_details":{"cached_tokens":4},"output_tokens":2}`),
		response(`"id":"b1","output":[],"error":{"message":"Server error"}`),
		response(`"id":"a2","previous_response_id":"a1","output":[{"type":"reasoning"}],"incomplete_details":{"reason":"max_output_tokens"}`))
	logtest.Equal(t, len(sessions), 2)
	logtest.Events(t, sessions[0], "injected system_prompt: Be brief", "provider_error: Server error")
	logtest.Events(t, sessions[1], "injected system_prompt: Be brief", "human: Hi", "assistant: Done", "assistant truncated:")
	logtest.Equal(t, sessions[1].Tokens, session.Tokens{Input: 5, Output: 2, CacheRead: 4})
}

func TestEveryContainerHoldsTheSameSession(t *testing.T) {
	t.Parallel()
	for _, log := range []string{
		`{"input":"Hi","output":[` + answer + "]}",
		`{"request":{"input":"Hi"},"response":{"object":"response","output":[` + answer + "]}}",
		`{"type":"conversation","items":[{"role":"user","content":"Hi"},` + answer + "]}",
	} {
		logtest.Events(t, logtest.Session(t, responses.Format, log), "human: Hi", "assistant: Done")
	}
}
