package hermes_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/internal/testenv/expect"
	"github.com/vitals/vitals/scoring/session"
)

func TestRealExportHasThePublishedCounts(t *testing.T) {
	t.Parallel()
	const id = "20260825_041112_d6eea8"
	s := read(t, testenv.Shared(t, "logs", "hermes", "export-jobqueue.jsonl"), id)[id]
	expect.Equal(t, s.Counts(), session.Counts{HumanTurns: 1, ToolCalls: 9, FailedToolCalls: 3})
	expect.Equal(t, s.Tokens, session.Tokens{Input: 32277, Output: 556, CacheRead: 114176})
	expect.Equal(t, s.CostUSD, nil)
	for _, e := range s.Events {
		if e.Outcome == session.Failed && !strings.HasSuffix(e.Text, "No module named pytest") {
			t.Errorf("a failure isn't the command's own output: %q", e.Text)
		}
	}
}

func TestSnapshotIsRead(t *testing.T) {
	t.Parallel()
	s := readOne(t, writeFile(t, "session_s.json", []byte(`{
		"session_id": "s", "model": "m", "base_url": "", "platform": "cli", "system_prompt": "Be brief.", "tools": [],
		"session_start": "2026-03-01T10:00:00.250000", "last_updated": "2026-03-01T10:05:00",
		"messages": [
			{"role": "user", "content": "go on"},
			{"role": "assistant", "content": "done", "reasoning": "hmm"},
			{"role": "user", "content": "go on"},
			{"role": "assistant", "content": "[CONTEXT SUMMARY]: So far."}
		]
	}`)))
	wantStory(t, s, "human: go on", "assistant: done", "human: go on", "compaction", "summary")
	expect.Equal(t, s.Model, "m")
	expect.Equal(t, s.Started, time.Date(2026, 3, 1, 10, 0, 0, 250e6, time.Local))
	expect.Equal(t, s.Ended, time.Date(2026, 3, 1, 10, 5, 0, 0, time.Local))
}

func TestExportedPromptThatRepeatsAcrossASummaryIsKept(t *testing.T) {
	t.Parallel()
	f := twoTurns(t)
	f.add("s", user("one"), assistant("3"))
	f.compact("s", user("one"), assistant(summaryText), user("one"), assistant("3"))
	wantStory(t, readOne(t, f.export()), "human: one", "compaction", "summary", "human: one", "assistant: 3")
}

func TestCorruptLineOfAnExportIsSkipped(t *testing.T) {
	t.Parallel()
	lines, err := os.ReadFile(twoTurns(t).export())
	expect.NoError(t, err)
	s := readOne(t, writeFile(t, "export.jsonl", append(lines, "{\"id\": oops\n"...)))
	wantStory(t, s, afterTwoTurns()...)
	expect.Equal(t, s.BadLines, 1)
}

func TestPlainChatLogsStayWithTheOpenAIReader(t *testing.T) {
	t.Parallel()
	for _, keys := range []string{
		`"id": "a", "model": "m"`,
		`"id": "a", "source": "cli", "title": "t", "started_at": 1, "ended_at": 2, "end_reason": "done", "model_config": {}, "message_count": 1`,
		`"session_id": "a", "platform": "web", "base_url": "u", "system_prompt": "p", "tools": [], "last_updated": 1`,
	} {
		_, report, err := tryRead(t, writeFile(t, "chat.json", []byte(`{`+keys+`, "messages": [{"role": "user", "content": "hi"}]}`)))
		expect.NoError(t, err)
		expect.Equal(t, report.Format, "openai")
	}
}
