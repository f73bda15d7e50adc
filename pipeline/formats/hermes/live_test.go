package hermes_test

import (
	"testing"

	"github.com/vitals/vitals/internal/testenv/expect"
	"github.com/vitals/vitals/pipeline/formats/hermes"
	"github.com/vitals/vitals/scoring/session"
)

func idsInto(ids *[]string) func(*session.Session) error {
	return func(s *session.Session) error {
		*ids = append(*ids, s.ID)
		return nil
	}
}

func TestFamilyIsFoundFromAnyOfItsIDs(t *testing.T) {
	f := newFixture(t)
	f.start("other", nil)
	f.start("head", nil)
	f.add("head", user("go"))
	f.compactInto("head", "head-2", row{}, assistant("going"))
	f.start("child", row{"source": "subagent", "parent_session_id": "head-2"})
	f.start("grandchild", row{"source": "subagent", "parent_session_id": "child"})
	f.start("ring-1", row{"source": "subagent", "parent_session_id": "ring-2"})
	f.start("ring-2", row{"source": "subagent", "parent_session_id": "ring-1"})
	for _, id := range []string{"other", "child", "grandchild", "ring-1", "ring-2"} {
		f.add(id, user("do it"))
	}

	family := []string{"head", "child", "grandchild"}
	for id, want := range map[string][]string{
		"head": family, "head-2": family, "grandchild": family, "other": {"other"}, "ring-1": {"ring-2", "ring-1"}, "hea": nil, "": nil,
	} {
		var got []string
		expect.NoError(t, hermes.ReadFamily(t.Context(), f.path, id, idsInto(&got)))
		expect.Equal(t, got, want)
	}
	for id, want := range map[string]string{"head-2": "head", "child": "child"} {
		s, err := hermes.ReadSession(t.Context(), f.path, id)
		expect.NoError(t, err)
		expect.Equal(t, s.ID, want)
	}
}

func TestReadSinceReadsOnlyWhatWentOn(t *testing.T) {
	f := newFixture(t)
	for _, id := range []string{"a", "b"} {
		f.start(id, nil)
		f.add(id, user("go"))
	}
	var mark int64
	next := func() (ids []string) {
		var err error
		mark, err = hermes.ReadSince(t.Context(), f.path, mark, idsInto(&ids))
		expect.NoError(t, err)
		return ids
	}
	expect.Equal(t, next(), []string{"a", "b"})
	expect.Equal(t, next(), nil)
	f.add("a", assistant("done"))
	expect.Equal(t, next(), []string{"a"})
	mark = 1000 // of a database that was replaced
	expect.Equal(t, next(), []string{"a", "b"})
}

func TestNudgeIsNoPartOfAToolsOutput(t *testing.T) {
	f := newFixture(t)
	f.start("s", nil)
	f.add("s", call("1"), result("1", `{"output": "no", "exit_code": 1}`+"\n\n[vitals] Stop."), call("2"), result("2", "plain\n\n[vitals] Stop."))
	s, err := hermes.ReadSession(t.Context(), f.path, "s")
	expect.NoError(t, err)
	var outputs []string
	for _, e := range s.Events {
		if e.Kind == session.ToolResult {
			outputs = append(outputs, e.Text)
		}
	}
	expect.Equal(t, outputs, []string{"no", "plain"})
}
