package hermes_test

import (
	"path/filepath"
	"testing"

	"github.com/vitals/vitals/internal/testenv/expect"
	"github.com/vitals/vitals/internal/testenv/hermesrun"
	"github.com/vitals/vitals/pipeline/formats/hermes"
	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
	"github.com/vitals/vitals/scoring/session"
)

func exportOf(t *testing.T, h *hermesrun.Hermes) string {
	t.Helper()
	path := filepath.Join(h.Dir, "export.jsonl")
	h.Run(t, "sessions", "export", path)
	return path
}

func TestRealHermesSessionIsReadWhileItRunsAndAfter(t *testing.T) {
	t.Parallel()
	midTurn := make(chan *session.Session, 1)
	var h *hermesrun.Hermes
	readMidTurn := func() {
		err := hermes.Format.ReadDatabase(t.Context(), h.StateDB(), func(s *session.Session) error {
			select {
			case midTurn <- s:
			default: // Hermes asked again
			}
			return nil
		}, func(role string) { t.Errorf("Hermes wrote the unknown role %q", role) })
		if err != nil {
			t.Errorf("read while Hermes holds the database: %v", err)
		}
	}
	h = hermesrun.New(t, hermesrun.Script{
		"build":  {hermesrun.Shell("echo broken; exit 3"), hermesrun.Shell("echo built"), {Text: "It builds.", Before: readMidTurn}},
		"thanks": {hermesrun.Say("Welcome.")},
	})

	id := h.Chat(t, "build")
	first := read(t, h.StateDB(), id)[id]
	story := []string{"human: build", "call terminal", "failed: broken", "call terminal", "ok: built", "assistant: It builds."}
	wantStory(t, first, story...)
	expect.Equal(t, first.Events[3].ExitCode, new(3))
	expect.Equal(t, first.Model, hermesrun.ModelName)
	expect.Equal(t, first.Dir, h.Dir)
	expect.Equal(t, first.Tokens, session.Tokens{Input: 3 * hermesrun.InputTokens, Output: 3 * hermesrun.OutputTokens, CacheRead: 3 * hermesrun.CachedTokens})
	expect.Equal(t, first.CostUSD, nil)

	expect.Equal(t, len(midTurn), 1)
	expect.Equal(t, (<-midTurn).Events, first.Events[:len(first.Events)-1])

	expect.Equal(t, h.Chat(t, "thanks", "--resume", id), id)
	resumed := read(t, h.StateDB(), id)[id]
	wantStory(t, resumed, append(story, "human: thanks", "assistant: Welcome.")...)
	expect.Equal(t, resumed.Events[:len(first.Events)], first.Events)

	expect.Equal(t, read(t, exportOf(t, h), id)[id], resumed)
}

func TestRealHermesSubagentInASecondProfile(t *testing.T) {
	t.Parallel()
	root := hermesrun.New(t, hermesrun.Script{
		"delegate": {{Tool: "delegate_task", Args: map[string]any{"goal": "count the files"}}, hermesrun.Say("There are none.")},
		"count":    {hermesrun.Say("None.")},
	})
	work := root.Profile(t, "work")
	work.Run(t, "--oneshot", "delegate") // only this mode waits for a subagent

	places := hermes.Format.Places(logfile.Env{Home: root.UserHome, Getenv: func(string) string { return "" }})
	expect.Equal(t, places[len(places)-1], logfile.Place{Path: work.StateDB()})
	sessions, _, err := tryRead(t, work.StateDB())
	expect.NoError(t, err)
	var parent, child *session.Session
	for _, s := range sessions {
		if s.ParentID != "" {
			parent, child = sessions[s.ParentID], s
		}
	}
	if len(sessions) != 2 || parent == nil {
		t.Fatalf("got %d sessions, want a subagent and its parent", len(sessions))
	}
	wantStory(t, child, "task: count the files", "assistant: None.")
	expect.Equal(t, parent.Counts(), session.Counts{HumanTurns: 1, ToolCalls: 1})
	expect.Equal(t, read(t, exportOf(t, work), parent.ID, child.ID), sessions)
}

func TestRealHermesCompactionCountsEveryCallOnce(t *testing.T) {
	t.Parallel()
	// Each output is near Hermes' limit, so a few of them fill the context.
	var replies []hermesrun.Reply
	for _, command := range []string{"seq 1 9000", "seq 2 9000", "seq 3 9000", "seq 4 9000", "seq 5 9000", "seq 6 9000"} {
		replies = append(replies, hermesrun.Shell(command))
	}
	h := hermesrun.New(t, hermesrun.Script{"list": replies[:4], "more": replies})
	id := h.Chat(t, "list")
	before := read(t, h.StateDB(), id)[id]
	h.Chat(t, "more", "--resume", id)
	after := read(t, h.StateDB(), id)[id]

	compactions := 0
	for _, e := range after.Events {
		if e.Kind == session.Compaction {
			compactions++
		}
	}
	if compactions == 0 {
		t.Fatal("Hermes didn't compact")
	}
	requests := int(after.Tokens.Output / hermesrun.OutputTokens)
	expect.Equal(t, after.Counts(), session.Counts{HumanTurns: 2, ToolCalls: requests - 2})
	expect.Equal(t, after.Events[1:len(before.Events)], before.Events[1:])
}
