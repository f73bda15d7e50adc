package claudecode_test

import (
	"testing"

	"github.com/vitals/vitals/pipeline/formats/internal/logtest"
	"github.com/vitals/vitals/scoring/session"
)

func TestSplitMessageCountsItsLargestUsageOnce(t *testing.T) {
	t.Parallel()
	const input = `"input_tokens":3,"cache_read_input_tokens":100,"cache_creation_input_tokens":20`
	s := read(t,
		assistant(`"id":"m1","content":[{"type":"thinking","thinking":"hm"}],"usage":{`+input+`,"output_tokens":1}`, `"costUSD":0.5`),
		assistant(`"id":"m1","content":"Looking","usage":{`+input+`,"output_tokens":40}`, `"costUSD":0.5`),
		assistant(`"id":"m1","content":"still","usage":{`+input+`,"output_tokens":40}`, `"costUSD":0.5`),
		assistant(`"id":"m2","content":"Done","usage":{"input_tokens":1,"output_tokens":2}`, `"costUSD":0.25`),
	)
	logtest.Equal(t, s.Tokens, session.Tokens{Input: 4, Output: 42, CacheRead: 100, CacheWrite: 20})
	logtest.Equal(t, s.CostUSD, new(0.75))
	logtest.Events(t, s, "assistant: Looking", "assistant: still", "assistant: Done")
}

func TestAnswerCutByTheOutputLimitIsTruncated(t *testing.T) {
	t.Parallel()
	logtest.Events(t, read(t, assistant(`"content":"And the","stop_reason":"max_tokens"`)), "assistant truncated: And the")
}

func TestParallelCallsEndInAnyOrder(t *testing.T) {
	t.Parallel()
	s := read(t, calls("a", "make"), calls("b", "ls"), userBlocks(resultBlock("b", "", false)), userBlocks(resultBlock("a", "", false)))
	logtest.Equal(t, logtest.Answered(t, s), []int{1, 0})
}

func TestErrorResultsAreToldApart(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"Exit code 2\nno rule":                                      "failed 2",
		"<tool_use_error>File not found</tool_use_error>":           "failed",
		"This command requires approval":                            "failed",
		"Exit code 1\ngrep found: The user doesn't want to proceed": "failed 1",
		"The user doesn't want to proceed with this tool use.":      "rejected",
		"The user doesn't want to take this action right now.":      "rejected",
		"[Request interrupted by user for tool use]":                "interrupted",
		"Exit code 137\n[Request interrupted by user for tool use]": "interrupted",
	} {
		logtest.Events(t, read(t, userBlocks(resultBlock("c", text, true))), "tool_result "+want+": "+text)
	}
}

func TestDenialKindMarksARejectionInAnyWords(t *testing.T) {
	t.Parallel()
	s := read(t, userBlocks(resultBlock("c", "Declined", true), `"toolDenialKind":"user-rejected"`))
	logtest.Events(t, s, "tool_result rejected: Declined")
}

func TestResultWithNoErrorFlagIsOKWhateverItQuotes(t *testing.T) {
	t.Parallel()
	for _, text := range []string{"Error: boom", "Exit code 1", "[Request interrupted by user]", "The user doesn't want to proceed"} {
		logtest.Events(t, read(t, userBlocks(resultBlock("c", text, false))), "tool_result ok: "+text)
	}
}

func TestInterruptIsNoHumanTurn(t *testing.T) {
	t.Parallel()
	s := read(t, user("[Request interrupted by user]"), userBlocks(textBlock("[Request interrupted by user for tool use]")+","+textBlock("Use make")))
	logtest.Events(t, s, "interrupt: [Request interrupted by user]", "interrupt: [Request interrupted by user for tool use]", "human: Use make")
}

func TestNoteBesideAResultIsAHumanTurnWithItsOwnID(t *testing.T) {
	t.Parallel()
	s := read(t, userBlocks(resultBlock("c", "saved", false)+","+textBlock("and commit"), `"uuid":"u"`))
	logtest.Events(t, s, "tool_result ok: saved", "human: and commit")
	logtest.Equal(t, []string{s.Events[0].ID, s.Events[1].ID}, []string{"u", "u.2"})
}

func TestToolThatTheProviderRunsIsACall(t *testing.T) {
	t.Parallel()
	s := read(t, assistant(`"content":[{"type":"server_tool_use","id":"w","name":"web_search","input":{"query":"go"}},`+
		`{"type":"web_search_tool_result","tool_use_id":"w","content":[]}]`))
	logtest.Events(t, s, "tool_call web_search: query=go", "tool_result ok:")
}

func TestAPIErrorsAreProviderErrorsOfNoModel(t *testing.T) {
	t.Parallel()
	s := read(t,
		row("system", `"subtype":"api_error","error":{"status":529}`),
		assistant(`"model":"<synthetic>","content":"Overloaded"`, `"isApiErrorMessage":true,"error":"unknown"`),
		assistant(`"model":"<synthetic>","content":"API Error: 500"`),
		assistant(`"model":"<synthetic>","content":"No response requested."`),
	)
	logtest.Events(t, s,
		"provider_error: API error 529, retrying", "provider_error: Overloaded", "provider_error: API Error: 500",
		"injected: No response requested.")
	logtest.Equal(t, s.Model, "")
}
