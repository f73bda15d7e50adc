package pipeline

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/riverqueue/river/rivertype"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/pipeline/internal/queue"
)

// A leftJob is one that was in the queue before a batch.
type leftJob struct {
	judgeArgs
	id    int64
	dueAt time.Time
	// wake is set for a job that was held back, and is tried ahead of its time.
	wake bool
}

func (p *Pipeline) queuesOf(batch Batch) []string {
	switch {
	case batch.auto:
		return []string{autoJudgeQueue}
	case batch.Queued && p.mayJudgeIdle():
		return []string{judgeQueue, autoJudgeQueue}
	}
	return []string{judgeQueue}
}

// WithBacklog adds the jobs that are in the batch's queues already. Working a
// queue runs them too, so they belong in the estimate and in the report.
func (p *Pipeline) WithBacklog(ctx context.Context, batch Batch) (Batch, error) {
	rows, err := p.queue.Unfinished(ctx, p.queuesOf(batch)...)
	if err != nil {
		return batch, err
	}
	batch.backlog = nil
	for _, row := range rows {
		job := leftJob{id: row.ID, dueAt: row.ScheduledAt}
		if json.Unmarshal(row.EncodedArgs, &job.judgeArgs) != nil || slices.Contains(batch.Keys, job.Session) {
			continue
		}
		if queue.IsNew(row) {
			job.dueAt = time.Time{}
		}
		if batch.Queued && job.dueAt.After(time.Now()) {
			run, err := p.runOfJob(ctx, job.Session, job.id)
			if err != nil {
				return batch, err
			}
			// The key or the budget may have been put right. If not, it is held back again at no cost.
			job.wake = run != nil && run.Mode == scored.DeepUnavailable
		}
		batch.backlog = append(batch.backlog, job)
	}
	return batch, nil
}

func (j leftJob) isDue() bool { return j.wake || time.Until(j.dueAt) < grace }

func (b Batch) due() []leftJob {
	return slices.DeleteFunc(slices.Clone(b.backlog), func(j leftJob) bool { return !j.isDue() })
}

// Backlog returns how many jobs of the backlog are due, and when the others will be.
func (b Batch) Backlog() (due int, later []time.Time) {
	for _, job := range b.backlog {
		if job.isDue() {
			due++
		} else {
			later = append(later, job.dueAt)
		}
	}
	return due, later
}

func (p *Pipeline) wakeHeld(ctx context.Context, batch Batch) error {
	for _, job := range batch.backlog {
		if !job.wake {
			continue
		}
		if err := p.store.WakeJob(ctx, job.id); err != nil {
			return err
		}
	}
	return nil
}

func (p *Pipeline) collectBacklog(ctx context.Context, batch Batch, notRun error) ([]Judgement, error) {
	var judgements []Judgement
	for _, job := range batch.due() {
		if row, err := p.queue.JobGet(ctx, job.id); errors.Is(err, rivertype.ErrNotFound) || err == nil && row.State == rivertype.JobStateCancelled {
			continue // the command that replaced or withdrew it has the say
		}
		j, err := p.judgement(ctx, job.Session, job.id, job.Force, notRun)
		if errors.Is(err, store.ErrNotFound) {
			continue // forgotten since
		} else if err != nil {
			return nil, fmt.Errorf("read the deep run of session %s: %w", job.Session, err)
		}
		j.Unasked = !batch.Queued
		judgements = append(judgements, j)
	}
	return judgements, nil
}
