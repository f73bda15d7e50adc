package hermes_test

import (
	"testing"

	"github.com/vitals/vitals/internal/testenv/expect"
	"github.com/vitals/vitals/scoring/session"
)

func childOf(parent, mark string) row {
	return row{"parent_session_id": parent, "model_config": `{"` + mark + `": "` + parent + `"}`}
}

// readBoth also checks that the database and its export agree.
func (f *fixture) readBoth(ids ...string) map[string]*session.Session {
	f.t.Helper()
	sessions := read(f.t, f.path, ids...)
	expect.Equal(f.t, read(f.t, f.export(), ids...), sessions)
	return sessions
}

func TestChildrenOfACompactionJoinTheFirstSession(t *testing.T) {
	t.Parallel()
	f := twoTurns(t)
	priced := row{"output_tokens": 5, "estimated_cost_usd": 0.25, "cost_status": "estimated"}
	f.compactInto("s", "s2", priced, user("one"), summary, assistant("2"))
	f.add("s2", user("three"))
	f.compactInto("s2", "s3", priced, assistant(summaryText), user("three"))
	f.add("s3", assistant("3"))

	s := f.readBoth("s")["s"]
	wantStory(t, s, afterTwoTurns("compaction", "summary", "human: three", "compaction", "summary", "assistant: 3")...)
	expect.Equal(t, s.Tokens, session.Tokens{Output: 10})
	expect.Equal(t, s.CostUSD, new(0.5))
}

func TestSubagentHasItsParentAndATask(t *testing.T) {
	t.Parallel()
	f := twoTurns(t)
	f.start("sub", childOf("s", "_delegate_from"))
	f.add("sub", user("count the files"), assistant("3"))

	sub := f.readBoth("s", "sub")["sub"]
	expect.Equal(t, sub.ParentID, "s")
	wantStory(t, sub, "task: count the files", "assistant: 3")
}

func TestCompactedSubagentOfACompactedParentNamesTheFirstSession(t *testing.T) {
	t.Parallel()
	f := twoTurns(t)
	f.compactInto("s", "s2", row{}, summary, assistant("2"))
	delegated := childOf("s2", "_delegate_from").with("source", "subagent")
	f.start("sub", delegated)
	f.add("sub", user("count"), assistant("1"))
	f.compactInto("sub", "sub2", delegated, summary, assistant("1"))

	sub := f.readBoth("s", "sub")["sub"]
	expect.Equal(t, sub.ParentID, "s")
	wantStory(t, sub, "task: count", "assistant: 1", "compaction", "summary")
}

func TestOtherChildrenOfACompactedSessionStayApart(t *testing.T) {
	t.Parallel()
	f := twoTurns(t)
	f.start("early", row{"parent_session_id": "s"})
	f.add("early", user("hi"))
	f.compactInto("s", "s2", row{}, summary)
	f.start("reset", childOf("s", "_reset_from"))
	f.add("reset", user("one"))

	reset := f.readBoth("s", "early", "reset")["reset"]
	expect.Equal(t, reset.ParentID, "")
	wantStory(t, reset, "human: one")
}

func TestCycleOfParentsLosesNoMessage(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.start("a", row{"parent_session_id": "s", "end_reason": "compression"})
	f.start("s", row{"parent_session_id": "a", "end_reason": "compression"})
	f.add("s", user("one"))
	f.add("a", user("two"))
	wantStory(t, f.readBoth("s")["s"], "human: one", "human: two")
}

func TestBranchInheritsItsCopies(t *testing.T) {
	t.Parallel()
	finished := func(text string) row { return assistant(text).with("finish_reason", "stop") }
	for name, write := range map[string]func(*fixture){
		"in a gateway": func(f *fixture) {
			f.addAtOnce("b", user("one"), finished("1"))
			f.add("b", user("two"), finished("2"))
		},
		"with the first turn at once": func(f *fixture) {
			f.addAtOnce("b", user("one"), assistant("1"), user("two"), finished("2"))
		},
		"with their old times": func(f *fixture) {
			f.addAtOnce("b", user("one").with("timestamp", f.now-60), finished("1").with("timestamp", f.now-50))
			f.add("b", user("two"), finished("2"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := twoTurns(t)
			f.start("b", childOf("s", "_branched_from"))
			write(f)

			branch := f.readBoth("s", "b")["b"]
			expect.Equal(t, branch.ParentID, "")
			wantStory(t, branch, "(human: one)", "(assistant: 1)", "human: two", "assistant: 2")
		})
	}
}

func TestCompactedBranchCountsNoInheritedTurn(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.start("s", childOf("deleted", "_branched_from"))
	f.addAtOnce("s", user("one"), assistant("1"))
	f.add("s", user("two"))
	f.compact("s", user("one"), assistant(summaryText), user("two"))
	wantStory(t, readOne(t, f.path), "(human: one)", "(assistant: 1)", "human: two", "compaction", "summary")
}
