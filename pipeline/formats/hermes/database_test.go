package hermes_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/vitals/vitals/internal/testenv/expect"
	"github.com/vitals/vitals/pipeline/formats"
	"github.com/vitals/vitals/scoring/session"
)

func TestMetadataIsReadAndPeopleAreLeftOut(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.start("s", row{
		"model": "m", "cwd": "/shop", "title": "Fix it", "system_prompt": "Be brief.", "ended_at": f.now + 9999,
		"input_tokens": 1, "output_tokens": 20, "reasoning_tokens": 15, "cache_read_tokens": 3, "cache_write_tokens": 4,
		"user_id": "private", "chat_id": "private", "display_name": "private", "origin_json": `{"user": "private"}`,
	})
	f.add("s", user("\x00json:"+parts), call("c"), result("c", "\x00json:"+`{"n": "\u00e9"}`), assistant("done"))

	s := f.readBoth("s")["s"]
	expect.Equal(t, strings.Contains(fmt.Sprint(*s), "private"), false)
	expect.Equal(t, s.Events[0].Purpose, session.SystemPrompt)
	expect.Equal(t, s.Events[0].Text, "Be brief.")
	s.Events = nil
	expect.Equal(t, s, &session.Session{
		Agent: "hermes", ID: "s", Model: "m", Dir: "/shop", Title: "Fix it",
		Started: time.Unix(1_780_000_010, 0), Ended: time.Unix(1_780_000_050, 0),
		Tokens: session.Tokens{Input: 1, Output: 20, CacheRead: 3, CacheWrite: 4},
	})
}

func TestCostIsNilUnlessHermesKnewIt(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		columns row
		want    *float64
	}{
		"absent":    {row{"estimated_cost_usd": 0}, nil},
		"unknown":   {row{"cost_status": "unknown", "estimated_cost_usd": 0}, nil},
		"included":  {row{"cost_status": "included", "estimated_cost_usd": 0}, new(0.0)},
		"estimated": {row{"cost_status": "estimated", "estimated_cost_usd": 0.5}, new(0.5)},
		"actual":    {row{"cost_status": "actual", "estimated_cost_usd": 0.5, "actual_cost_usd": 0.75}, new(0.75)},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t)
			f.start("s", c.columns)
			f.add("s", user("hi"))
			expect.Equal(t, f.readBoth("s")["s"].CostUSD, c.want)
		})
	}
}

func TestSessionWithNoMessagesIsLeftOut(t *testing.T) {
	t.Parallel()
	f := twoTurns(t)
	f.start("empty", row{"system_prompt": "Be brief."})
	expect.Equal(t, len(f.readBoth("s")), 1)
}

func TestOldSchemaIsRead(t *testing.T) {
	t.Parallel()
	f := newFixtureWith(t, oldSchema)
	f.start("s", nil)
	f.add("s", user("one"), assistant("1"))
	f.compactInto("s", "s2", row{}, user("one"), user("[CONTEXT SUMMARY]: So far."), assistant("1"))
	wantStory(t, readOne(t, f.path), "human: one", "assistant: 1", "compaction", "summary")
}

func TestLaterSchemaIsRead(t *testing.T) {
	t.Parallel()
	f := newFixtureWith(t, currentSchema+`ALTER TABLE sessions ADD system_prompt_hash TEXT; ALTER TABLE messages ADD display_kind TEXT;
		CREATE TABLE system_prompts (hash TEXT PRIMARY KEY, prompt TEXT); INSERT INTO system_prompts VALUES ('h', 'Be brief.')`)
	f.start("s", row{"system_prompt_hash": "h"})
	f.add("s", user("carry on").with("display_kind", "hidden"))

	s := readOne(t, f.path)
	expect.Equal(t, s.Events[0].Text, "Be brief.")
	wantStory(t, s, "injected: carry on")
}

func TestColumnsOfTheWrongTypeAreRead(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.start("s", row{"input_tokens": "many", "started_at": "never", "model_config": "{"})
	f.add("s", row{"role": "user", "content": []byte("hi"), "timestamp": nil})
	wantStory(t, readOne(t, f.path), "human: hi")
}

func TestFileWithAnOddPathIsReadAndNotChanged(t *testing.T) {
	t.Parallel()
	data := twoTurns(t).closedFile()
	name := "a #b %41/state.db"
	if os.PathSeparator == '/' {
		name = "c?mode=rw/" + name
	}
	path := writeFile(t, name, data)
	wantStory(t, readOne(t, path), afterTwoTurns()...)

	after, err := os.ReadFile(path)
	expect.NoError(t, err)
	expect.Equal(t, bytes.Equal(after, data), true)
}

func TestOpenWriteNeitherBlocksNorShows(t *testing.T) {
	t.Parallel()
	f := twoTurns(t)
	f.exec("BEGIN IMMEDIATE")
	f.add("s", user("three"))
	wantStory(t, readOne(t, f.path), afterTwoTurns()...)
	f.exec("COMMIT")
	wantStory(t, readOne(t, f.path), afterTwoTurns("human: three")...)
}

func TestHermesCanDeleteAndCheckpointBetweenSessions(t *testing.T) {
	t.Parallel()
	f := twoTurns(t)
	f.start("later", nil)
	f.add("later", user("hi"))

	var ids []string
	_, err := formats.ReadFile(t.Context(), f.path, func(s *session.Session) error {
		ids = append(ids, s.ID)
		f.exec("DELETE FROM sessions WHERE id = 'later'")
		expect.Equal[any](t, f.query("PRAGMA wal_checkpoint(TRUNCATE)")[0]["busy"], int64(0))
		return nil
	})
	expect.NoError(t, err)
	expect.Equal(t, ids, []string{"s"})
}

func TestReadingStopsWhenAskedTo(t *testing.T) {
	t.Parallel()
	f := twoTurns(t)
	f.start("later", nil)
	f.add("later", user("hi"))

	full, calls := errors.New("full"), 0
	_, err := formats.ReadFile(t.Context(), f.path, func(*session.Session) error { calls++; return full })
	expect.Equal(t, errors.Is(err, full) && calls == 1, true)

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err = formats.ReadFile(ctx, f.path, func(*session.Session) error { cancel(); return nil })
	expect.Equal(t, errors.Is(err, context.Canceled), true)
}

func TestAnotherProgramsDatabaseIsUnknown(t *testing.T) {
	t.Parallel()
	f := newFixtureWith(t, "CREATE TABLE sessions (id, title); CREATE TABLE messages (id, session_id, role, content)")
	if _, _, err := tryRead(t, f.path); !errors.Is(err, formats.ErrUnknownFormat) {
		t.Fatalf("got %v, want an unknown format", err)
	}
}

func wantDamage(t *testing.T, err error) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), "damaged") || !strings.Contains(err.Error(), "hermes sessions repair") {
		t.Fatalf("got %v, want the damage named and a hint", err)
	}
}

func TestCutDatabaseIsReportedAsDamaged(t *testing.T) {
	t.Parallel()
	_, _, err := tryRead(t, writeFile(t, "state.db", twoTurns(t).closedFile()[:5000]))
	wantDamage(t, err)
}

func TestDamagedPageCostsOnlyItsSession(t *testing.T) {
	t.Parallel()
	const pageSize = 4096
	f := newFixture(t)
	f.start("hit", nil)
	f.add("hit", user(strings.Repeat("x", 5*pageSize)))
	f.start("spared", nil)
	f.add("spared", user("hi"))
	data := f.closedFile()
	page := bytes.Index(data, bytes.Repeat([]byte("x"), pageSize-4)) / pageSize * pageSize
	copy(data[page:], "\xff\xff\xff\xff") // the link to the text's next page

	sessions, _, err := tryRead(t, writeFile(t, "state.db", data))
	wantDamage(t, err)
	expect.Equal(t, len(sessions), 1)
	wantStory(t, sessions["spared"], "human: hi")
}
