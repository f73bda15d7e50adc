package trends_test

import (
	"fmt"
	"testing"

	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/internal/testenv/expect"
	"github.com/vitals/vitals/pipeline/trends"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/session"
	"github.com/vitals/vitals/scoring/verdict"
)

func (f *fixture) problems(filter store.Filter, limit int) []trends.Problem {
	f.t.Helper()
	problems, err := trends.Problems(f.t.Context(), f.Store, filter, today, limit)
	expect.NoError(f.t, err)
	return problems
}

func (f *fixture) addWith(times, daysAgo int, findings ...scoring.Finding) {
	f.t.Helper()
	for range times {
		f.add(made{at: today.AddDate(0, 0, -daysAgo), score: 80, findings: findings})
	}
}

func TestProblemsAreGroupedAndRanked(t *testing.T) {
	withStore(t, func(t *testing.T, f *fixture) {
		equal(t, f.problems(store.Filter{}, 0), nil)

		f.addWith(3, 0, scoring.Finding{Signal: "errors", Tool: "db", Error: "timeout", Points: 2, Weak: true}, scoring.Finding{Signal: "long", Points: 9, Weak: true})
		f.addWith(2, 0, scoring.Finding{Signal: "errors", Tool: "db", Error: "denied", Points: 10})
		f.addWith(2, 0, scoring.Finding{Signal: "errors", Tool: "web", Error: "timeout", Points: 1})
		f.addWith(1, 0, scoring.Finding{Signal: "once", Points: 50})
		// Only the canonical run's findings count.
		loop := scoring.Finding{Signal: "loop", Points: 5}
		for range 2 {
			key := f.add(made{Session: session.Session{Model: "wren", Tokens: session.Tokens{Input: 1000}}, findings: []scoring.Finding{loop, {Signal: "overruled"}}})
			f.judge(key, verdict.Pass, resultOf(95, loop))
		}

		list := func(filter store.Filter, limit int) (all []string) {
			for _, p := range f.problems(filter, limit) {
				all = append(all, fmt.Sprint(p.ProblemKey, p.Sessions, p.Points, p.Tokens))
			}
			return all
		}
		want := []string{"{loop  } 2 10 100", "{errors db denied} 2 20 0", "{errors db timeout} 3 6 0", "{errors web timeout} 2 2 0"}
		equal(t, list(store.Filter{}, 0), want)
		equal(t, list(store.Filter{}, 2), want[:2])
		equal(t, list(store.Filter{Model: "wren"}, 0), want[:1])
		equal(t, list(store.Filter{Signal: "errors"}, 0), want[1:])
		equal(t, list(store.Filter{Bands: []scoring.Band{scoring.Green}}, 0), want[:1])
	})
}

func TestProblemsAreMarkedNewOrGrowing(t *testing.T) {
	withStore(t, func(t *testing.T, f *fixture) {
		statuses := func() map[string]string {
			all := map[string]string{}
			for _, p := range f.problems(store.Filter{}, 0) {
				all[p.Signal] = p.Status
			}
			return all
		}
		steady, growing := scoring.Finding{Signal: "steady"}, scoring.Finding{Signal: "growing"}
		f.addWith(6, 1, steady, growing, scoring.Finding{Signal: "new"})
		equal(t, statuses()["new"], "steady") // there is no earlier time to compare with

		f.addWith(1, 20, steady, growing)
		f.addWith(9, 30, steady, scoring.Finding{Signal: "past"})
		equal(t, statuses(), map[string]string{"steady": "steady", "growing": "growing", "new": "new", "past": "past"})
		equal(t, f.problems(store.Filter{Signal: "growing"}, 0)[0].Status, "growing")
	})
}

func TestAProblemsExamplesAreItsWorstSessions(t *testing.T) {
	withStore(t, func(t *testing.T, f *fixture) {
		for i := range 5 {
			f.addWith(1, 3*i, scoring.Finding{Signal: "other", Summary: "No.", Weak: true}, scoring.Finding{Signal: "loop", Points: float64(i), Summary: fmt.Sprint(i, " times"), Advice: "Stop."})
		}
		example := func(id, summary string) trends.Example {
			return trends.Example{SessionID: id, Handle: id, Summary: summary}
		}
		p := f.problems(store.Filter{}, 0)[0]
		equal(t, p.ProblemSum, store.ProblemSum{Sessions: 5, Recent: 3, Points: 10, FirstSeen: today.AddDate(0, 0, -12), LastSeen: today})
		equal(t, p.Advice, "Stop.")
		equal(t, p.Examples, []trends.Example{example("s5", "4 times"), example("s4", "3 times"), example("s3", "2 times")})
		equal(t, f.problems(store.Filter{Since: today.AddDate(0, 0, -4)}, 0)[0].Examples, []trends.Example{example("s2", "1 times"), example("s1", "0 times")})
	})
}
