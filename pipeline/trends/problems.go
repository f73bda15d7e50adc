package trends

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/scoring"
)

const (
	recentDays  = 7
	maxExamples = 3
)

// A Problem is a failure that recurs across sessions.
type Problem struct {
	store.ProblemKey
	store.ProblemSum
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
	sums, err := s.Problems(ctx, f, now.AddDate(0, 0, -recentDays))
	if err != nil {
		return nil, err
	}
	var problems []Problem
	var points, tokens float64
	for key, sum := range sums.Problems {
		if sum.Sessions >= 2 && (f.Signal == "" || f.Signal == key.Signal) {
			sum.Points, sum.Tokens = math.Round(10*sum.Points)/10, math.Round(sum.Tokens)
			points, tokens = points+sum.Points, tokens+sum.Tokens
			problems = append(problems, Problem{ProblemKey: key, ProblemSum: sum, Status: statusOf(sum, sums)})
		}
	}
	cost := func(p Problem) float64 { return p.Points/max(points, 1) + p.Tokens/max(tokens, 1) }
	slices.SortFunc(problems, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(cost(b), cost(a)), cmp.Compare(a.Signal, b.Signal), cmp.Compare(a.Tool, b.Tool), cmp.Compare(a.Error, b.Error))
	})
	if limit > 0 {
		problems = problems[:min(len(problems), limit)]
	}
	for i := range problems {
		if err := problems[i].addExamples(ctx, s, f); err != nil {
			return nil, err
		}
	}
	return problems, nil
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
