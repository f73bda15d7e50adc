package trends

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/scoring"
)

const (
	recentDays  = 7
	maxExamples = 3
	minSessions = 2
)

// A Problem is a failure that recurs across sessions.
type Problem struct {
	store.ProblemKey
	store.ProblemSum
	// Signals has each one that found this error of this tool. The first is Signal, the costliest.
	Signals []string `json:"signals"`
	// Status is "new" for one that began in the last week, "growing" for one
	// that is commoner in it beyond noise, and else "steady" or "past".
	Status   string    `json:"status"`
	Advice   string    `json:"advice"`
	Examples []Example `json:"examples"`
}

// An Example is a session that has the problem.
type Example struct {
	SessionID string `json:"session_id"`
	// Handle is what "vitals show" takes.
	Handle  string `json:"handle"`
	Summary string `json:"summary"`
}

// Problems returns up to limit problems of two sessions or more, or all for 0.
// They are ranked by their share of all lost points plus their share of the tokens.
func Problems(ctx context.Context, s *store.Store, f store.Filter, now time.Time, limit int) ([]Problem, error) {
	recentSince := now.AddDate(0, 0, -recentDays)
	sums, err := s.Problems(ctx, f, recentSince)
	if err != nil {
		return nil, err
	}
	var problems []Problem
	for _, p := range ranked(joinToolErrors(sums.Problems, f.Signal)) {
		if len(problems) == limit && limit > 0 {
			break
		}
		if len(p.Signals) > 1 { // one session can have several of them
			if p.Sessions, p.Recent, err = s.CountFailing(ctx, f, p.ProblemKey, p.Signals, recentSince); err != nil {
				return nil, err
			}
		}
		if p.Sessions < minSessions {
			continue
		}
		p.Status = statusOf(p.ProblemSum, sums)
		if err := p.addExamples(ctx, s, f); err != nil {
			return nil, err
		}
		problems = append(problems, p)
	}
	return problems, nil
}

// joinToolErrors makes one problem of one error of one tool, whether the agent
// went on to repeat the call, give up or work around it.
func joinToolErrors(sums map[store.ProblemKey]store.ProblemSum, onlySignal string) []Problem {
	var problems []Problem
	at := map[store.ProblemKey]int{}
	for _, key := range slices.SortedFunc(maps.Keys(sums), func(a, b store.ProblemKey) int {
		return cmp.Or(cmp.Compare(sums[b].Points, sums[a].Points), cmp.Compare(a.Signal, b.Signal))
	}) {
		cause := key
		if key.Error != "" {
			cause.Signal = ""
		}
		switch i, seen := at[cause]; {
		case onlySignal != "" && key.Signal != onlySignal:
		case seen:
			problems[i].ProblemSum, problems[i].Signals = problems[i].Plus(sums[key]), append(problems[i].Signals, key.Signal)
		default:
			at[cause], problems = len(problems), append(problems, Problem{ProblemKey: key, ProblemSum: sums[key], Signals: []string{key.Signal}})
		}
	}
	return slices.DeleteFunc(problems, func(p Problem) bool { return p.Sessions < minSessions })
}

func ranked(problems []Problem) []Problem {
	var points, tokens float64
	for i := range problems {
		p := &problems[i]
		p.Points, p.Tokens = math.Round(10*p.Points)/10, math.Round(p.Tokens)
		points, tokens = points+p.Points, tokens+p.Tokens
	}
	cost := func(p Problem) float64 { return p.Points/max(points, 1) + p.Tokens/max(tokens, 1) }
	slices.SortFunc(problems, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(cost(b), cost(a)), cmp.Compare(a.Signal, b.Signal), cmp.Compare(a.Tool, b.Tool), cmp.Compare(a.Error, b.Error))
	})
	return problems
}

func statusOf(sum store.ProblemSum, all *store.ProblemSums) string {
	before := all.Sessions - all.Recent
	switch {
	case sum.Recent == 0:
		return "past"
	case sum.Recent == sum.Sessions && before > 0: // with no sessions before, everything would be new
		return "new"
	case sum.Recent >= 3 && rise(sum.Sessions-sum.Recent, before, sum.Recent, all.Recent) >= beyondNoise:
		return "growing"
	}
	return "steady"
}

func (p *Problem) addExamples(ctx context.Context, s *store.Store, f store.Filter) error {
	sessions, err := s.Examples(ctx, f, p.ProblemKey, maxExamples)
	for _, session := range sessions {
		if at := slices.IndexFunc(session.Findings, func(f scoring.Finding) bool { return f.Signal == p.Signal }); at >= 0 {
			p.Advice = cmp.Or(p.Advice, session.Findings[at].Advice)
			p.Examples = append(p.Examples, Example{session.ID, session.Handle, session.Findings[at].Summary})
		}
	}
	return err
}
