package main

import (
	"fmt"
	"testing"

	"github.com/vitals/vitals/internal/accuracy"
	"github.com/vitals/vitals/internal/testenv/script"
)

func userWithOutcomes(t *testing.T) *user {
	u := newUser(t)
	for i := range 3 {
		u.writeLogs(script.Healthy(fmt.Sprint("good-", i)), script.Troubled(fmt.Sprint("bad-", i)))
	}
	return u
}

func (u *user) eval(labels string, args ...string) result {
	u.t.Helper()
	u.write("labels.csv", labels)
	return u.try(append([]string{"eval", "--labels", "labels.csv", "logs"}, args...)...)
}

func TestEvalComparesTheScoreWithOutcomesAndBaselines(t *testing.T) {
	t.Parallel()
	u := userWithOutcomes(t)
	const labels = "\ufeffMarch review\r\n\r\nID;Outcome\r\ngood-0;Yes\r\ngood-1;pass\r\n;\r\nbad-0;FALSE\r\nbad-1;0\r\nbad-2;\r\nghost;1\r\n"
	u.eval(labels).exits(exitOK).
		prints("4 labelled sessions: 2 good, 2 bad", "1.000", "fewer messages", "lower tool-error rate", script.FalseClaim).
		warns("1 id that matched no session: ghost", "1 row with no outcome")

	report := decode[accuracy.Report](u.eval(labels, "--json").exits(exitOK).prints(`"unmatched":["ghost"]`))
	equal(t, []int{report.Sessions, report.Bad}, []int{4, 2})
	equal(t, report.AUROC.Value, 1)
}

func TestEvalComparesOnlyWithinAStratum(t *testing.T) {
	t.Parallel()
	// In one stratum the score is right, and in the other it is wrong.
	const labels = "id,outcome,stratum\ngood-0,1,shop\nbad-0,0,Shop\ngood-1,0,web\nbad-1,1,web\n"
	report := decode[accuracy.Report](userWithOutcomes(t).eval(labels, "--json").exits(exitOK))
	equal(t, report.Strata, 2)
	equal(t, report.AUROC.Value, 0.5)
}

func TestEvalFailsWhereItCannotMeasure(t *testing.T) {
	t.Parallel()
	u := userWithOutcomes(t)
	for labels, want := range map[string]string{
		"id,outcome\nghost,1\n":                            "no id in labels.csv matches any of the 6 sessions",
		"id,outcome\ngood-0,1\ngood-1,1\n":                 "both a good and a bad outcome",
		"id,outcome,stratum\ngood-0,1,shop\nbad-0,0,web\n": "within one stratum",
		"id,outcome\ngood-0,perhaps\n":                     `labels.csv:2: the outcome "perhaps"`,
	} {
		equal(t, u.eval(labels, "--json").exits(exitFailed).warns(want).stdout, "")
	}
	u.try("eval", "--labels", "absent.csv", "logs").exits(exitFailed).warns("absent.csv")
	u.eval("good-0,1\nbad-0,0\n", "absent").exits(exitFailed).warns("absent").prints("2 labelled sessions")
}
