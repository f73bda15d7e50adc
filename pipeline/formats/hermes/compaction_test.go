package hermes_test

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/vitals/vitals/internal/testenv/expect"
	"github.com/vitals/vitals/scoring/session"
)

const summaryText = "[CONTEXT COMPACTION — REFERENCE ONLY] So far.\n\n--- END OF CONTEXT SUMMARY — respond to the message below ---"

var summary = user(summaryText)

func mergedInto(r row) row {
	return r.with("content", fmt.Sprintf("[PRIOR CONTEXT — for reference only]\n%s\n\n[END OF PRIOR CONTEXT — SUMMARY BELOW]\n\n%s", r["content"], summaryText))
}

// twoTurns starts the session "s". Its rows are 10 seconds apart.
func twoTurns(t *testing.T) *fixture {
	t.Helper()
	f := newFixture(t)
	f.start("s", nil)
	f.add("s", user("one"), assistant("1"), user("two"), call("c"), result("c", "built"), assistant("2"))
	return f
}

func afterTwoTurns(story ...string) []string {
	return append([]string{"human: one", "assistant: 1", "human: two", "call terminal", "ok: built", "assistant: 2"}, story...)
}

func TestCompactionKeepsTheOriginalsAndDropsTheCopies(t *testing.T) {
	t.Parallel()
	f := twoTurns(t)
	f.compact("s", user("one"), assistant("1"), summary, call("c"), result("c", "[Old tool output cleared]"), assistant("2"))
	f.add("s", user("three"))
	wantStory(t, readOne(t, f.path), afterTwoTurns("compaction", "summary", "human: three")...)
}

func TestPromptThatSetOffTheCompactionIsKeptEvenIfItRepeats(t *testing.T) {
	t.Parallel()
	f := twoTurns(t)
	f.compact("s", assistant(summaryText), user("two"), call("c"), result("c", "built"), assistant("2"), user("two"))
	wantStory(t, readOne(t, f.path), afterTwoTurns("compaction", "summary", "human: two")...)
}

func TestRepeatBeforeASummaryIsNoCopy(t *testing.T) {
	t.Parallel()
	f := twoTurns(t)
	f.add("s", user("one"))
	f.compact("s", summary, assistant("2"), user("one"))
	wantStory(t, readOne(t, f.path), afterTwoTurns("human: one", "compaction", "summary")...)
}

func TestCallThatReusesAnIDIsNoCopy(t *testing.T) {
	t.Parallel()
	f := twoTurns(t)
	f.compact("s", summary, call("c"), result("c", "built"), assistant("2"))
	f.add("s", call("c"), result("c", "again"))
	wantStory(t, readOne(t, f.path), afterTwoTurns("compaction", "summary", "call terminal", "ok: again")...)
}

func TestSummaryMergedIntoACopy(t *testing.T) {
	t.Parallel()
	for name, merged := range map[string]row{
		"after it":  mergedInto(user("two")),
		"before it": user(summaryText + "\n\ntwo"),
		"twice":     mergedInto(mergedInto(user("two"))),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := twoTurns(t)
			f.compact("s", user("one"), merged, call("c"), result("c", "built"), assistant("2"))
			wantStory(t, readOne(t, f.path), afterTwoTurns("compaction", "summary")...)
			wantStory(t, readOne(t, f.export()), "human: one", "compaction", "summary", "human: two", "call terminal", "ok: built", "assistant: 2")
		})
	}
}

func TestCopiesInAResumedSessionKeepTheirTimes(t *testing.T) {
	t.Parallel()
	f := twoTurns(t)
	first, last := f.now-50, f.now
	f.add("s", user("one"))
	merged := mergedInto(assistant("2")).with("timestamp", last)
	f.compact("s", user("one").with("timestamp", first), merged, user("one"))
	f.add("s", assistant("3"))
	f.compact("s", user("one").with("timestamp", first), merged, summary, assistant("3"))
	wantStory(t, readOne(t, f.path), afterTwoTurns("human: one", "compaction", "summary", "assistant: 3", "compaction", "summary")...)
}

func TestCopiesAreFoundAroundARetriedTurn(t *testing.T) {
	t.Parallel()
	f := twoTurns(t)
	f.add("s", user("three"), assistant("bad"), user("three"), assistant("good"))
	f.compact("s", summary, assistant("2"), user("three"), assistant("good"))
	wantStory(t, readOne(t, f.path), afterTwoTurns("human: three", "assistant: bad", "human: three", "assistant: good", "compaction", "summary")...)
}

func TestCopyOfJoinedPromptsIsDropped(t *testing.T) {
	t.Parallel()
	f := twoTurns(t)
	f.add("s", user("three"), user("hello?"))
	f.compact("s", summary, assistant("2"), user("three\n\nhello?"))
	wantStory(t, readOne(t, f.path), afterTwoTurns("human: three", "human: hello?", "compaction", "summary")...)
}

func TestCopyThatKeptItsImageIsDropped(t *testing.T) {
	t.Parallel()
	f := twoTurns(t)
	f.add("s", user("look\n[screenshot]"))
	f.compact("s", assistant(summaryText), user("\x00json:"+parts))
	wantStory(t, readOne(t, f.path), afterTwoTurns("human: look\n[screenshot]", "compaction", "summary")...)
}

func TestCompactionWithNoSummaryAddsNothing(t *testing.T) {
	t.Parallel()
	f := twoTurns(t)
	f.compact("s", user("one"), assistant("1"), assistant("2"))
	wantStory(t, readOne(t, f.path), afterTwoTurns()...)
}

func TestUndoneTurnStillHappened(t *testing.T) {
	t.Parallel()
	f := twoTurns(t)
	f.add("s", user("oops").with("active", 0))
	f.compact("s", summary, assistant("2"), user("oops"))
	wantStory(t, readOne(t, f.path), afterTwoTurns("human: oops", "compaction", "summary", "human: oops")...)
}

func TestRewrittenRowsKeepTheirEventIDs(t *testing.T) {
	t.Parallel()
	f := twoTurns(t)
	before := readOne(t, f.path)
	f.exec("UPDATE messages SET id = id + 100") // as /retry does in a gateway
	expect.Equal(t, readOne(t, f.path), before)
}

func TestLateSystemPromptMovesNoOtherEvent(t *testing.T) {
	t.Parallel()
	f := twoTurns(t)
	before := readOne(t, f.path)
	f.exec("UPDATE sessions SET system_prompt = 'Be brief.'")
	expect.Equal(t, readOne(t, f.path).Events[1:], before.Events[1:])
}

// The few texts and the one call id make nearly every row look like a copy.
func TestEveryMessageIsReadOnceAndNoEarlierEventChanges(t *testing.T) {
	t.Parallel()
	turns := [][]row{
		{user("go on"), assistant("done")},
		{user("go on"), call("c"), result("c", "built"), assistant("done")},
		{user("again"), assistant("no")},
	}
	f := newFixture(t)
	f.start("s", nil)
	rapid.Check(t, func(rt *rapid.T) {
		f.exec("DELETE FROM messages")
		var (
			context []row
			earlier []session.Event
			want    = 1 // the system prompt
		)
		for range rapid.IntRange(1, 10).Draw(rt, "steps") {
			if len(context) > 4 && rapid.Bool().Draw(rt, "compact") {
				head := context[:rapid.IntRange(0, 2).Draw(rt, "head")]
				tail := context[rapid.IntRange(3, len(context)-1).Draw(rt, "tail"):]
				f.compact("s", slices.Concat(head, []row{summary}, tail)...)
				context, want = slices.Concat(head, tail), want+2
			} else {
				turn := rapid.SampledFrom(turns).Draw(rt, "turn")
				f.add("s", turn...)
				context, want = slices.Concat(context, turn), want+len(turn)
			}
			events := readOne(t, f.path).Events
			sameID := func(a, b session.Event) bool { return a.ID == b.ID && a.Time.Equal(b.Time) }
			if len(events) != want || !slices.EqualFunc(events[:len(earlier)], earlier, sameID) {
				rt.Fatalf("want %d events that begin with the %d earlier ones, got %d", want, len(earlier), len(events))
			}
			earlier = events
		}
	})
}
