package otlp

import (
	"strings"
	"testing"

	"github.com/vitals/vitals/internal/testenv/script"
	"github.com/vitals/vitals/pipeline/formats/internal/logtest"
)

func TestADKsOwnAttributesTellTheConversation(t *testing.T) {
	t.Parallel()
	const (
		question = `{"role":"user","parts":[{"text":"Hi"}]},{"role":"user","parts":[{"text":"For context:"},{"text":"[desk] said: Over to you"}]}`
		calls    = `{"role":"model","parts":[{"function_call":{"name":"find","args":{"q":"x"}}},{"function_call":{"name":"pay"}}]}`
		results  = `{"role":"user","parts":[{"function_response":{"response":{"n":1}}},{"function_response":{"response":{"error":"no"}}}]}`
		answer   = `{"role":"model","parts":[{"text":"Hm","thought":true},{"text":"Sorry"}]}`
	)
	asked := func(id string, start int, output string, input ...string) script.Span {
		return at(id, start, start+1, object{
			"gen_ai.request.model":          "m",
			"gcp.vertex.agent.llm_request":  `{"config":{"system_instruction":"Be brief"},"contents":[` + strings.Join(input, ",") + "]}",
			"gcp.vertex.agent.llm_response": `{"content":` + output + "}",
		})
	}
	s := sessionOf(t, asked("a", 0, calls, question), tool(2, "adk-1", "find", `{"n": 1}`), tool(3, "e1", adkMergedTools, "[]"),
		asked("b", 5, answer, question, calls, results))
	logtest.Events(t, s, "injected system_prompt: Be brief", "human: Hi", "injected: For context:\n[desk] said: Over to you",
		"tool_call find: q=x", "tool_call pay:", `tool_result ok: {"n":1}`, `tool_result failed: {"error":"no"}`, "assistant: Sorry")
}
