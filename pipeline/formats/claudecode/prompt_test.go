package claudecode_test

import (
	"testing"

	"github.com/vitals/vitals/pipeline/formats/internal/logtest"
)

func TestInjectedTextIsNoHumanTurn(t *testing.T) {
	t.Parallel()
	s := read(t,
		user("flagged", `"isMeta":true`),
		user("by origin", `"origin":{"kind":"task-notification"}`),
		user("<bash-input>ls</bash-input>", `"origin":{"kind":"human"}`),
		user("Stop hook feedback: run the tests"),
	)
	logtest.Events(t, s,
		"injected: flagged", "injected: by origin", "injected: <bash-input>ls</bash-input>", "injected: Stop hook feedback: run the tests")
}

func TestPersonMayMentionAMark(t *testing.T) {
	t.Parallel()
	const question = "Why <bash-input>, <system-reminder> and [Request interrupted by user]?"
	logtest.Events(t, read(t, user(question)), "human: "+question)
}

func TestContextIsCutOutOfAPrompt(t *testing.T) {
	t.Parallel()
	s := read(t,
		user("<system-reminder>be brief</system-reminder>\nFix it"),
		userBlocks(textBlock("<ide_opened_file>a.go</ide_opened_file>")+","+textBlock("And this")),
		user("<ide_selection>x</ide_selection>"),
	)
	logtest.Events(t, s,
		"injected: <system-reminder>be brief</system-reminder>", "human: Fix it",
		"injected: <ide_opened_file>a.go</ide_opened_file>", "human: And this",
		"injected: <ide_selection>x</ide_selection>")
}

func TestQueuedPromptIsAHumanTurn(t *testing.T) {
	t.Parallel()
	s := read(t,
		row("queue-operation", `"content":"also the docs"`),
		row("attachment", `"attachment":{"type":"queued_command","commandMode":"prompt","prompt":"also the docs"}`),
		row("attachment", `"attachment":{"type":"queued_command","commandMode":"task-notification","prompt":"built"}`),
		row("attachment", `"attachment":{"type":"todo_reminder","prompt":"tidy up"}`),
	)
	logtest.Events(t, s, "human: also the docs", "injected: built")
}

func TestSlashCommandIsATask(t *testing.T) {
	t.Parallel()
	s := read(t, user("<command-message>review</command-message>\n<command-name>/review</command-name>\n<command-args>12</command-args>"))
	logtest.Events(t, s, "injected task: /review 12")
}

func TestSlashCommandThatTheHostAnswersIsNoTask(t *testing.T) {
	t.Parallel()
	const output = "<local-command-stdout></local-command-stdout>"
	for _, answer := range []string{user(output), row("system", `"subtype":"local_command","content":"`+output+`"`)} {
		if request := read(t, user("<command-name>/clear</command-name>"), answer).FirstRequest(); request != nil {
			t.Errorf("%q is a request after %s", request.Text, answer)
		}
	}
}

func TestApprovedPlanIsATask(t *testing.T) {
	t.Parallel()
	logtest.Events(t, read(t, user("Implement the following plan: x")), "injected task: Implement the following plan: x")
}

func TestCompactionKeepsWhatCameBefore(t *testing.T) {
	t.Parallel()
	s := read(t,
		user("start"),
		row("system", `"subtype":"compact_boundary"`),
		user("So far", `"isCompactSummary":true`),
		row("system", `"subtype":"microcompact_boundary"`),
		user("This session is being continued from before"),
	)
	logtest.Events(t, s,
		"human: start", "compaction:", "injected summary: So far", "injected summary: This session is being continued from before")
}

func TestImagesAreKeptAsTypeAndSize(t *testing.T) {
	t.Parallel()
	const image = `{"type":"image","source":{"type":"base64","media_type":"image/png","data":"AAAAAAA="}}`
	s := read(t, userBlocks(image), userBlocks(`{"type":"tool_result","content":[`+textBlock("shot")+","+image+`]}`))
	logtest.Events(t, s, "human: [image/png 5]", "tool_result ok: shot [image/png 5]")
}
