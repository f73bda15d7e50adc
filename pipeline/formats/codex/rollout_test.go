package codex_test

import (
	"testing"
	"time"

	"github.com/vitals/vitals/pipeline/formats/codex"
	"github.com/vitals/vitals/pipeline/formats/internal/logtest"
	"github.com/vitals/vitals/scoring/session"
)

// These sort by the time that they were made.
const (
	parentID   = "01900000-0001-7000-8000-000000000000"
	parentTurn = "01900000-0002-7000-8000-000000000000"
	childID    = "01900000-0003-7000-8000-000000000000"
	childTurn  = "01900000-0004-7000-8000-000000000000"
)

func TestSessionTakesItsMetadataFromTheFirstHeader(t *testing.T) {
	t.Parallel()
	s := read(t,
		header("s1", `,"cwd":"/shop","timestamp":"2026-03-01T10:00:00Z","source":"cli","base_instructions":{"text":"Be brief"}`),
		row("turn_context", `"model":"gpt-5"`),
		header("s1", `,"cwd":"/elsewhere","base_instructions":{"text":"Be brief"}`),
		`{"timestamp":"2026-03-01T10:01:00Z","type":"response_item","payload":{"type":"message","role":"assistant","content":"Hi"}}`,
	)
	logtest.Events(t, s, "injected system_prompt: Be brief", "assistant: Hi")
	s.Events = nil
	start := time.Date(2026, 3, 1, 10, 0, 0, 0, time.UTC)
	logtest.Equal(t, *s, session.Session{Agent: "codex", ID: "s1", Model: "gpt-5", Dir: "/shop", Started: start, Ended: start.Add(time.Minute)})
}

func TestOldShapeHasBareItemsAndNoEvents(t *testing.T) {
	t.Parallel()
	const context = "<environment_context><cwd>/shop</cwd></environment_context>"
	s := read(t,
		`{"id":"s1","timestamp":"2025-09-01T10:00:00Z","instructions":null}`,
		`{"record_type":"state"}`,
		`{"type":"message","role":"user","content":[{"type":"input_text","text":"`+context+`"}]}`,
		`{"type":"message","role":"user","content":[{"type":"input_text","text":"Build"}]}`,
		`{"type":"reasoning","id":"r1","content":[{"type":"reasoning_text","text":"hm"}]}`,
		`{"type":"function_call","name":"shell","call_id":"c","arguments":"{\"command\": [\"make\", \"all\"]}"}`,
		`{"type":"function_call_output","call_id":"c","output":"{\"output\":\"no rule\",\"metadata\":{\"exit_code\":2}}"}`,
	)
	logtest.Equal(t, []string{s.ID, s.Dir}, []string{"s1", "/shop"})
	logtest.Events(t, s, "injected: "+context, "human: Build", `tool_call shell: command=["make","all"]`, "tool_result failed 2: no rule")
}

func TestRolloutWithNoHeaderIsNamedByItsFile(t *testing.T) {
	t.Parallel()
	sessions := logtest.Sessions(t, codex.Format, "rollout-2026-03-01T10-00-00-"+childID, shown("hi"))
	logtest.Equal(t, sessions[0].ID, childID)
}

func TestUnknownItemIsNoCallWhateverItsName(t *testing.T) {
	t.Parallel()
	s := read(t, shown("hi"), row("response_item", `"type":"voice_call"`), `{"type":"hook_output","output":"error: x"}`)
	logtest.Events(t, s, "human: hi")
}

func TestTokensAreAddedOncePerCallEvenWhenTheTotalFalls(t *testing.T) {
	t.Parallel()
	s := read(t, shown("hi"), event("token_count", `,"info":null`), tokens(10, 10), tokens(10, 10), tokens(30, 20), tokens(5, 5))
	logtest.Equal(t, s.Tokens.Output, 35)
}

func TestTokensComeFromTheTotalWhereACallHasNone(t *testing.T) {
	t.Parallel()
	logtest.Equal(t, read(t, shown("hi"), tokens(10, 0), tokens(25, 0)).Tokens.Output, 25)
}

func TestCachedTokensAreTakenOutOfTheInput(t *testing.T) {
	t.Parallel()
	const usage = `{"input_tokens":100,"cached_input_tokens":80,"output_tokens":7}`
	s := read(t, shown("hi"), event("token_count", `,"info":{"total_token_usage":`+usage+`,"last_token_usage":`+usage+`}`))
	logtest.Equal(t, s.Tokens, session.Tokens{Input: 20, CacheRead: 80, Output: 7})
}

func TestCompactionDoesNotRepeatItsHistory(t *testing.T) {
	t.Parallel()
	s := read(t, shown("hi"), row("compacted", `"message":"So far","replacement_history":[{"type":"message","role":"user","content":"hi"}]`))
	logtest.Events(t, s, "human: hi", "compaction: So far")
}

func TestOnlyAPersonsAbortIsAnInterrupt(t *testing.T) {
	t.Parallel()
	s := read(t, event("turn_aborted", `,"reason":"replaced"`), event("turn_aborted", `,"reason":"interrupted"`))
	logtest.Events(t, s, "interrupt:")
}

func TestErrorEventIsAProviderError(t *testing.T) {
	t.Parallel()
	logtest.Events(t, read(t, event("error", `,"message":"usage limit reached"`)), "provider_error: usage limit reached")
}

func TestSubagentsPromptIsATask(t *testing.T) {
	t.Parallel()
	for fields, wantParent := range map[string]string{
		`,"parent_thread_id":"p"`: "p",
		`,"source":{"subagent":{"thread_spawn":{"parent_thread_id":"p"}}}`: "p",
		`,"source":{"subagent":"review"}`:                                  "",
	} {
		s := read(t, header("c", fields), message("user", "Search"), shown("Search"))
		logtest.Equal(t, s.ParentID, wantParent)
		logtest.Events(t, s, "injected task: Search")
	}
}

func TestForkInheritsTheTurnsThatAreOlderThanItself(t *testing.T) {
	t.Parallel()
	turns := []string{
		row("turn_context", `"model":"old","turn_id":"`+parentTurn+`"`), shown("before"), tokens(100, 100),
		row("turn_context", `"model":"new","turn_id":"`+childTurn+`"`), shown("after"), tokens(107, 7),
	}
	for _, headers := range [][]string{
		{header(childID, ""), header(parentID, "")},
		{header(childID, `,"forked_from_id":"`+parentID+`"`)},
	} {
		s := read(t, append(headers, turns...)...)
		logtest.Events(t, s, "inherited human: before", "human: after")
		logtest.Equal(t, []string{s.ID, s.ParentID, s.Model}, []string{childID, "", "new"})
		logtest.Equal(t, s.Tokens.Output, 7)
	}
}

func TestSessionThatIsNoForkInheritsNothing(t *testing.T) {
	t.Parallel()
	s := read(t, header(childID, ""), `{"id":"note"}`, event("task_started", `,"turn_id":"`+parentTurn+`"`), shown("hi"))
	logtest.Events(t, s, "human: hi")
}
