package trends_test

import (
	"errors"
	"testing"
	"time"

	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/internal/testenv/expect"
	"github.com/vitals/vitals/pipeline/trends"
	"github.com/vitals/vitals/scoring"
)

// BenchmarkUpkeep has what a server reads again and again, with nobody asking.
func BenchmarkUpkeep(b *testing.B) {
	db := testenv.SQLite(b)
	s, weights := open(b, db), scoring.DefaultWeights()
	fillYear(b, db)
	db.Exec(b, `UPDATE runs SET scorer = $1, weights = $2`, scoring.Version, weights.Version())

	b.Run("census", func(b *testing.B) {
		for b.Loop() {
			_, _, sessionsErr := s.Census(b.Context(), today.AddDate(0, 0, -1))
			_, runsErr := s.CountRuns(b.Context())
			expect.NoError(b, errors.Join(sessionsErr, runsErr))
		}
	})
	b.Run("rest of a scrape", func(b *testing.B) {
		for b.Loop() {
			_, queuesErr := s.QueueDepths(b.Context(), today)
			_, jobsErr := s.TroubledJobs(b.Context(), 20)
			_, runsErr := s.FailedRuns(b.Context(), 20)
			_, spentErr := s.SpentToday(b.Context())
			_, totalsErr := s.JudgeTotals(b.Context())
			expect.NoError(b, errors.Join(queuesErr, jobsErr, runsErr, spentErr, totalsErr))
		}
	})
	b.Run("look for alerts", func(b *testing.B) {
		for b.Loop() {
			_, lookErr := trends.Watch{Window: 24 * time.Hour, Drop: 2}.Look(b.Context(), s, weights, today)
			_, problemsErr := trends.NewProblems(b.Context(), s, today)
			expect.NoError(b, errors.Join(lookErr, problemsErr))
		}
	})
}
