package claudecode_test

import (
	"testing"
	"time"

	"github.com/vitals/vitals/pipeline/formats/claudecode"
	"github.com/vitals/vitals/pipeline/formats/internal/logtest"
	"github.com/vitals/vitals/scoring/session"
)

const sidechain = `"isSidechain":true`

func TestSessionTakesItsMetadataFromTheConversation(t *testing.T) {
	t.Parallel()
	s := read(t,
		row("progress", `"cwd":"/tmp","timestamp":"2020-01-01T00:00:00Z"`),
		user("hi", `"cwd":"/shop","timestamp":"2026-03-01T10:00:00Z"`),
		assistant(`"id":"m1","model":"haiku","content":"a"`),
		says("b", `"cwd":"/shop/docs"`),
		says("c", `"timestamp":"2026-03-01T10:05:00Z"`),
	)
	s.Events = nil
	start := time.Date(2026, 3, 1, 10, 0, 0, 0, time.UTC)
	logtest.Equal(t, *s, session.Session{
		Agent: "claude-code", ID: "s1", Model: "opus", Dir: "/shop", Started: start, Ended: start.Add(5 * time.Minute),
	})
}

func TestChosenTitleBeatsAGeneratedOne(t *testing.T) {
	t.Parallel()
	generated := row("ai-title", `"aiTitle":"Greeting"`)
	logtest.Equal(t, read(t, user("hi"), generated).Title, "Greeting")
	logtest.Equal(t, read(t, user("hi"), row("custom-title", `"customTitle":"Mine"`), generated).Title, "Mine")
}

func TestFileOfBookkeepingHoldsNoSession(t *testing.T) {
	t.Parallel()
	for _, only := range []string{`{"type":"summary","summary":"Old work","leafUuid":"x"}`, `{"type":"file-history-snapshot"}`} {
		logtest.Equal(t, len(logtest.Sessions(t, claudecode.Format, "s1", only)), 0)
	}
}

func TestRowWrittenTwiceIsReadOnce(t *testing.T) {
	t.Parallel()
	prompt, call := user("hi"), calls("c1", "ls")
	logtest.Events(t, read(t, prompt, call, prompt, call), "human: hi", "tool_call Bash: command=ls")
}

func TestRewindKeepsBothBranches(t *testing.T) {
	t.Parallel()
	s := read(t, says("ready", `"uuid":"a"`), user("go", `"parentUuid":"a"`), user("go", `"parentUuid":"a"`))
	logtest.Events(t, s, "assistant: ready", "human: go", "human: go")
}

func TestSubagentInItsOwnFileIsNamedByItsAgentID(t *testing.T) {
	t.Parallel()
	for layout, file := range map[string]struct{ name, agentID string }{
		"beside the parent": {"agent-ab12", "ab12"},
		"in a folder":       {"agent-ab12", "agent-ab12"},
		"as a stream":       {"", "ab12"},
	} {
		t.Run(layout, func(t *testing.T) {
			t.Parallel()
			own := sidechain + `,"agentId":"` + file.agentID + `"`
			sessions := logtest.Sessions(t, claudecode.Format, file.name, user("Find the bug", own), says("Found it", own))
			logtest.Equal(t, lineage(sessions), []string{"agent-ab12 of s1"})
			logtest.Events(t, sessions[0], "injected task: Find the bug", "assistant: Found it")
		})
	}
}

func TestSubagentsInsideTheParentsFileAreToldApartByTheirChains(t *testing.T) {
	t.Parallel()
	sessions := logtest.Sessions(t, claudecode.Format, "s1",
		user("Search"),
		user("Look left", sidechain, `"uuid":"l"`),
		user("Look right", sidechain, `"uuid":"r"`),
		says("Right is empty", sidechain, `"parentUuid":"r"`),
		says("Left has it", sidechain, `"parentUuid":"l"`),
		says("Done"),
	)
	logtest.Equal(t, lineage(sessions), []string{"s1 of ", "agent-l of s1", "agent-r of s1"})
	logtest.Events(t, sessions[0], "human: Search", "assistant: Done")
	logtest.Events(t, sessions[1], "injected task: Look left", "assistant: Left has it")
}

func TestSubagentsNoticesAreNotItsTasks(t *testing.T) {
	t.Parallel()
	own := sidechain + `,"agentId":"a"`
	s := read(t, user("<teammate-message>Build it", own), user("<task-notification>done", own), user("Now test it", own))
	logtest.Events(t, s, "injected task: <teammate-message>Build it", "injected: <task-notification>done", "injected task: Now test it")
}

func TestWarmupIsNoTask(t *testing.T) {
	t.Parallel()
	logtest.Events(t, read(t, user("Warmup", sidechain)), "injected: Warmup")
}

func TestProgressOfASubagentIsNotCounted(t *testing.T) {
	t.Parallel()
	progress := row("progress", `"data":{"type":"agent_progress","message":`+calls("c1", "ls")+`}`)
	logtest.Events(t, read(t, user("hi"), progress), "human: hi")
}

func TestResumedFileKeepsTheRowsOfTheSessionItContinues(t *testing.T) {
	t.Parallel()
	const old = `"sessionId":"s0"`
	rows := []string{
		user("before", old), assistant(`"content":"a","usage":{"output_tokens":100}`, old),
		user("after"), assistant(`"content":"b","usage":{"output_tokens":7}`),
	}
	for _, name := range []string{"s1", "renamed", ""} {
		s := logtest.Sessions(t, claudecode.Format, name, rows...)[0]
		logtest.Equal(t, s.ID, "s1")
		logtest.Equal(t, s.Tokens.Output, 107)
		logtest.Events(t, s, "human: before", "assistant: a", "human: after", "assistant: b")
	}
}

func TestStrayRowDoesNotRenameTheFilesSession(t *testing.T) {
	t.Parallel()
	s := logtest.Sessions(t, claudecode.Format, "s1", user("mine"), user("stray", `"sessionId":"s2"`))[0]
	logtest.Equal(t, s.ID, "s1")
	logtest.Events(t, s, "human: mine", "human: stray")
}

// Nothing in a fork points back, so equal event ids are all that can show it.
func TestForkKeepsTheEventIDsOfItsOrigin(t *testing.T) {
	t.Parallel()
	origin := read(t, user("hi", `"uuid":"u1"`))
	fork := read(t, user("hi", `"uuid":"u1","sessionId":"s2"`), user("and now", `"sessionId":"s2"`))
	logtest.Equal(t, fork.ID, "s2")
	logtest.Equal(t, fork.Events[0], origin.Events[0])
}

func lineage(sessions []*session.Session) []string {
	var names []string
	for _, s := range sessions {
		names = append(names, s.ID+" of "+s.ParentID)
	}
	return names
}
