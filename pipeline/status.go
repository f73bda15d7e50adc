package pipeline

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/vitals/vitals/internal/store"
)

const (
	maxListedFailures = 20
	maxCauseBytes     = 500
)

// A Status says how the work of all workers stands. Its texts are redacted.
type Status struct {
	// Queues has every queue, also the empty ones.
	Queues []QueueStatus `json:"queues"`
	// FailedJobs and FailedRuns have the latest 20 each, the newest first.
	FailedJobs []FailedJob       `json:"failed_jobs"`
	FailedRuns []store.FailedRun `json:"failed_deep_runs"`
	Judge      JudgeStatus       `json:"judge"`
}

// A QueueStatus counts one queue's jobs. A score job holds up to 50 sessions.
type QueueStatus struct {
	Name string `json:"name"`
	store.QueueDepth
}

// A FailedJob is one whose last attempt ended in an error.
type FailedJob struct {
	ID          int64     `json:"id"`
	Kind        string    `json:"kind"`
	Queue       string    `json:"queue"`
	Attempts    int       `json:"attempts"`
	MaxAttempts int       `json:"max_attempts"`
	Cause       string    `json:"cause"`
	FailedAt    time.Time `json:"failed_at"`
	// RetryAt is nil for a job that has used up its attempts.
	RetryAt *time.Time `json:"retry_at"`
}

// Status reads no more than the unfinished jobs and today's calls, however many
// sessions are stored. It starts no worker.
func (p *Pipeline) Status(ctx context.Context) (*Status, error) {
	depths, err := p.store.QueueDepths(ctx, time.Now())
	if err != nil {
		return nil, err
	}
	s := &Status{}
	for _, name := range []string{scoreQueue, judgeQueue, autoJudgeQueue, choreQueue} {
		s.Queues = append(s.Queues, QueueStatus{name, depths[name]})
	}
	if s.FailedJobs, err = p.failedJobs(ctx); err != nil {
		return nil, fmt.Errorf("list the failed jobs: %w", err)
	}
	if s.FailedRuns, err = p.store.FailedRuns(ctx, maxListedFailures); err != nil {
		return nil, err
	}
	for i := range s.FailedRuns {
		s.FailedRuns[i].Cause = p.presentable(s.FailedRuns[i].Cause)
	}
	if s.Judge, err = p.judgeStatus(ctx, depths); err != nil {
		return nil, fmt.Errorf("read how the judge stands: %w", err)
	}
	return s, nil
}

func (p *Pipeline) failedJobs(ctx context.Context) (jobs []FailedJob, err error) {
	ids, err := p.store.TroubledJobs(ctx, maxListedFailures)
	if err != nil || len(ids) == 0 {
		return nil, err
	}
	listed, err := p.queue.JobList(ctx, river.NewJobListParams().IDs(ids...).OrderBy(river.JobListOrderByID, river.SortOrderDesc))
	if err != nil {
		return nil, err
	}
	for _, row := range listed.Jobs {
		if len(row.Errors) == 0 || row.State == rivertype.JobStateCompleted {
			continue
		}
		last := row.Errors[len(row.Errors)-1]
		job := FailedJob{
			ID: row.ID, Kind: row.Kind, Queue: row.Queue, Attempts: row.Attempt, MaxAttempts: row.MaxAttempts,
			Cause: p.presentable(last.Error), FailedAt: last.At.UTC(),
		}
		if row.FinalizedAt == nil {
			job.RetryAt = new(row.ScheduledAt.UTC())
		}
		jobs = append(jobs, job)
	}
	return jobs, nil
}

// presentable makes one short line of an error. It redacts first, since a cut
// could leave part of a secret that no rule knows.
func (p *Pipeline) presentable(cause string) string {
	line, _, _ := strings.Cut(p.redactor.Text(cause), "\n")
	if len(line) > maxCauseBytes {
		return strings.ToValidUTF8(line[:maxCauseBytes], "") + "…"
	}
	return line
}
