package hermes_test

import (
	"testing"

	"github.com/vitals/vitals/internal/testenv/expect"
	"github.com/vitals/vitals/scoring/session"
)

func TestRowsThatHermesWroteAreNotHuman(t *testing.T) {
	t.Parallel()
	for _, text := range []string{
		"[System: Continue now.]",
		"[System note: The previous turn was interrupted.]",
		"[IMPORTANT: Background process proc_1 completed.\nOutput:\n[ok]\n\ndone]",
		"[ASYNC DELEGATION COMPLETE — d1]\n\nAll good.",
		"[Continuing toward your standing goal]\nGoal: ship",
		"[Your active task list was preserved across context compression]\n- [ ] ship",
		"[Session was just handed off from CLI]",
		"You've reached the maximum number of tool-calling iterations allowed.",
		"Review the conversation above and update the skill library.",
	} {
		wantStory(t, sessionOf(t, user(text)), "injected: "+text)
	}
}

func TestPromptThatOnlyResemblesANoticeIsHuman(t *testing.T) {
	t.Parallel()
	for _, text := range []string{
		"Why do I see [System: Continue now.] here?",
		"What does [CONTEXT COMPACTION mean?",
		"[PRIOR CONTEXT] we use Go",
		"Review the conversation above and tell me what is left.",
	} {
		wantStory(t, sessionOf(t, user(text)), "human: "+text)
	}
}

func TestNotesArePartedFromAPersonsWords(t *testing.T) {
	t.Parallel()
	for _, note := range []string{
		"[System note: This is a fresh conversation.]",
		"[Note: model was just switched from a to b.]",
		"[Replying to: \"see [1]\n\nand more\"]",
		"[Recent channel messages]\nhello\n\n[New message]",
		"[System note: Restored.]\n\n[Replying to your previous message: \"Done\"]",
	} {
		wantStory(t, sessionOf(t, user(note+"\n\nfix a[0]\n\nplease")), "injected: "+note, "human: fix a[0]\n\nplease")
	}
}

const skill = `[IMPORTANT: The user has invoked the "ship" skill. The full skill content is loaded below.]` + "\n\nSteps."

func TestSkillCommandAloneIsATask(t *testing.T) {
	t.Parallel()
	wantStory(t, sessionOf(t, user(skill)), "task: "+skill)
}

func TestWordsAfterASkillCommandAreHuman(t *testing.T) {
	t.Parallel()
	s := sessionOf(t, user(skill+"\n\nThe user has provided the following instruction alongside the skill invocation: to staging\n\n[Runtime note: x]"))
	wantStory(t, s, "injected: "+skill+"\n\n[Runtime note: x]", "human: to staging")
}

func TestWordsAfterABundleCommandAreHuman(t *testing.T) {
	t.Parallel()
	const opening, skills = `[IMPORTANT: The user has invoked the "all" skill bundle, loading 2.]`, "\n\n[Loaded as part of the bundle]\nUser instruction: quoted"
	wantStory(t, sessionOf(t, user(opening+"\n\nUser instruction: to staging"+skills)), "injected: "+opening+skills, "human: to staging")
}

func TestCronPromptIsATask(t *testing.T) {
	t.Parallel()
	const job = "[IMPORTANT: You are running as a scheduled cron job.]\n\nCheck the disk."
	const withSkill = skill + "\n\nThe user has provided the following instruction alongside the skill invocation: " + job
	wantStory(t, sessionOf(t, user(job), user(withSkill)), "task: "+job, "task: "+withSkill)
}

func TestOverheardGroupTalkIsNotAPrompt(t *testing.T) {
	t.Parallel()
	wantStory(t, sessionOf(t, user("lunch?").with("observed", 1)), "injected: lunch?")
}

func TestGatewayBookkeepingIsSkipped(t *testing.T) {
	t.Parallel()
	wantStory(t, sessionOf(t, row{"role": "session_meta", "content": "tools"}, user("hi")), "human: hi")
}

func TestPluginContextAndReasoningAreDropped(t *testing.T) {
	t.Parallel()
	s := sessionOf(t, user("hi").with("api_content", "hi\n\nadvice"), assistant("<think>\nhmm\n</think>\nUse <think> tags.").with("reasoning", "hmm"))
	wantStory(t, s, "human: hi", "assistant: Use <think> tags.")
}

func TestHermesOwnAssistantRowsAreNotAnswers(t *testing.T) {
	t.Parallel()
	const failure = "I apologize, but I encountered repeated errors: 502"
	s := sessionOf(t, assistant("Operation interrupted: waiting for model response (3s)."), assistant(failure), assistant("(empty)"))
	wantStory(t, s, "interrupt", "provider_error: "+failure, "assistant")
}

func TestAnswerAtTheOutputLimitIsTruncated(t *testing.T) {
	t.Parallel()
	s := sessionOf(t, assistant("One, two").with("finish_reason", "length"), assistant("three.").with("finish_reason", "stop"))
	expect.Equal(t, []bool{s.Events[1].Truncated, s.Events[2].Truncated}, []bool{true, false})
}

func TestFlatCallWithNoIDIsPairedWithItsResult(t *testing.T) {
	t.Parallel()
	s := sessionOf(t, row{"role": "assistant", "tool_calls": `[{"name": "terminal", "arguments": "{\"command\": \"ls\"}"}]`}, row{"role": "tool", "content": "a"})
	wantStory(t, s, "call terminal", "ok: a")
	expect.Equal(t, s.Events[1].Args, []session.Arg{{Name: "command", Value: "ls"}})
	expect.Equal(t, s.Events[2].CallID, s.Events[1].ID)
}

func TestBrokenToolCallsCountAsABadLine(t *testing.T) {
	t.Parallel()
	s := sessionOf(t, assistant("Running it.").with("tool_calls", `[{"id": `))
	wantStory(t, s, "assistant: Running it.")
	expect.Equal(t, s.BadLines, 1)
}

const parts = `[{"type": "text", "text": "look"}, {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}}]`

func TestEncodedImagesKeepOnlyTypeAndSize(t *testing.T) {
	t.Parallel()
	s := sessionOf(t, user("\x00json:"+parts), result("c", "\x00json:"+`{"_multimodal": true, "content": `+parts+`}`))
	wantStory(t, s, "human: look", "ok: look")
	for _, e := range s.Events[1:] {
		expect.Equal(t, e.Attachments, []session.Attachment{{Type: "image/png", Size: 3}})
	}
}

func TestNULAndInvalidUTF8DoNotCutText(t *testing.T) {
	t.Parallel()
	wantStory(t, sessionOf(t, user("a\x00b\xffc")), "human: ab\ufffdc")
}

func TestRowsAreOrderedByIDAndNotByTime(t *testing.T) {
	t.Parallel()
	wantStory(t, sessionOf(t, user("first"), assistant("second").with("timestamp", 1_700_000_000)), "human: first", "assistant: second")
}
