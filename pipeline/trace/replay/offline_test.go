package replay

import (
	"errors"
	"strings"
	"testing"

	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/scoring/session"
)

func TestWalkKeepsToItsBoundsAndEndsWhereAnEditTakesEffect(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		Options
		steps   string
		invalid int
	}{
		{Options{From: "e4", StopAt: "6"}, "4 5 6", 0},
		{Options{From: "step:12"}, "12", 0},
		{Options{Changes: []Change{{Step: "3", Text: "9 passed"}}}, "1 2 3", 4},
		{Options{Changes: []Change{{Step: "9", Text: "Push it."}, {Step: "prompt", Text: "Go."}}}, "1", 2},
		{Options{Changes: []Change{{Step: "system", Text: "Be brief."}}}, "1", 2},
		{Options{From: "6", Changes: []Change{{Step: "3", Text: "9 passed"}}}, "", 4},
	} {
		w := must(must(planOf(t, repair(), c.Options)).Walk())
		invalid := 0
		if w.InvalidFrom != nil {
			invalid = w.InvalidFrom.Number
		}
		if got := outline(w.Steps); got != c.steps || invalid != c.invalid {
			t.Errorf("%+v: steps %q, invalid from %d", c.Options, got, invalid)
		}
	}
}

func TestAMissIsAnErrorAndNeverADefault(t *testing.T) {
	t.Parallel()
	for want, o := range map[string]Options{
		`no step "e99"`:         {From: "e99"},
		`no step "0"`:           {StopAt: "0"},
		`no step "13"`:          {Changes: []Change{{Step: "13", Text: "x"}}},
		"comes after --stop-at": {From: "5", StopAt: "4"},
		"step 9 comes after":    {StopAt: "4", Changes: []Change{{Step: "9", Text: "x"}}},
		"step 2 is no input":    {Changes: []Change{{Step: "2", Text: "x"}}},
		"changes e1 twice":      {Changes: []Change{{Step: "prompt", Text: "x"}, {Step: "e1", Text: "y"}}},
		"only a tool's result":  {Changes: []Change{{Step: "1", Text: "x", Failed: true}}},
		"a request needs some":  {Changes: []Change{{Step: "1"}}},
		"write step:3 or id:3":  {From: "3"},
	} {
		events := repair()
		events[6].ID = "3"
		_, err := planOf(t, events, o)
		if _, isUsage := errors.AsType[UsageError](err); !isUsage || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

func TestEditIsRedactedAndSetsTheOutcome(t *testing.T) {
	t.Parallel()
	p := must(planOf(t, repair(), Options{Changes: []Change{{Step: "3", Text: "token " + testenv.Secret()}, {Step: "7", Text: "boom", Failed: true}}}))
	if text := p.Subject().Edits[0].Text; !strings.Contains(text, "[REDACTED:") || text != p.events[2].Text {
		t.Errorf("the edit is %q, and the event %q", text, p.events[2].Text)
	}
	if e := p.events[2]; e.Outcome != session.OK || e.ExitCode != nil || p.events[6].Outcome != session.Failed {
		t.Errorf("outcomes of %+v and %+v", e, p.events[6])
	}
	if p.trace.Session.Content().Events[2].Text != "1 failed" {
		t.Error("the recording itself was changed")
	}
}
