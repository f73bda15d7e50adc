package store

import (
	"context"
	"fmt"
	"time"

	"github.com/riverqueue/river/rivertype"
)

// keptJobs is how many finished jobs stay for people to look at.
const keptJobs = 1000

// Announce shows other processes that this worker lives, until withdraw is
// called or the process ends in any way.
func (s *Store) Announce(ctx context.Context, worker string) (withdraw func(), err error) {
	if withdraw, err = s.engine.announce(ctx, worker); err != nil {
		return nil, fmt.Errorf("announce the worker: %w", err)
	}
	return withdraw, nil
}

// Rescue puts a running job back in its queue if its worker has died. River
// would wait for a timeout, as it can't tell a dead worker from a slow one.
func (s *Store) Rescue(ctx context.Context, job *rivertype.JobRow) error {
	if len(job.AttemptedBy) > 0 {
		if alive, err := s.engine.isAlive(ctx, s.reader, job.AttemptedBy[len(job.AttemptedBy)-1]); alive || err != nil {
			return err
		}
	}
	return s.GiveBack(ctx, job)
}

// GiveBack makes a running job available. That is no fault of the job's, so it gets the attempt back.
func (s *Store) GiveBack(ctx context.Context, job *rivertype.JobRow) error {
	_, err := s.writer.ExecContext(ctx, `
		UPDATE river_job SET state = 'available', max_attempts = max_attempts + 1
		WHERE id = $1 AND state = 'running' AND attempt = $2`, job.ID, job.Attempt)
	return err
}

// WakeJob makes a job due, by the database's clock, if it is still waiting.
// River's JobRetry would also revive one that another process has just ended.
func (s *Store) WakeJob(ctx context.Context, id int64) error {
	_, err := s.writer.ExecContext(ctx, `
		UPDATE river_job SET state = 'available', scheduled_at = CURRENT_TIMESTAMP
		WHERE id = $1 AND (state IN ('scheduled', 'retryable') OR state = 'available' AND scheduled_at > CURRENT_TIMESTAMP)`, id)
	if err != nil {
		return fmt.Errorf("make a job due: %w", err)
	}
	return nil
}

// StalledJobs returns the ids of the jobs that should be due, and that no worker
// would fetch: those that a clock that was ahead has queued or put off, and
// retries whose time has come, which River leaves to a leader.
func (s *Store) StalledJobs(ctx context.Context) ([]int64, error) {
	now := time.Now()
	return column[int64](ctx, s.reader, `
		SELECT id FROM river_job WHERE state IN ('available', 'scheduled', 'retryable') AND (scheduled_at > $2
			OR state = 'available' AND attempted_at IS NULL AND scheduled_at > $1
			OR state = 'retryable' AND scheduled_at <= $1)`, toRiverTime(now), toRiverTime(now.Add(longestWait)))
}

// DeposeFutureLeader ends a term that a clock that was ahead has set. A real one
// lasts seconds, and nobody queues the periodic jobs until it is over.
func (s *Store) DeposeFutureLeader(ctx context.Context) error {
	_, err := s.writer.ExecContext(ctx, `DELETE FROM river_leader WHERE expires_at > $1`, toRiverTime(time.Now().Add(5*time.Minute)))
	return err
}

// PruneJobs deletes old finished jobs. River's own cleaner runs only in a
// process that stays up.
func (s *Store) PruneJobs(ctx context.Context) error {
	_, err := s.writer.ExecContext(ctx, `
		DELETE FROM river_job WHERE state IN ('completed', 'cancelled', 'discarded')
		AND id < (SELECT max(id) FROM river_job) - $1`, keptJobs)
	return err
}
