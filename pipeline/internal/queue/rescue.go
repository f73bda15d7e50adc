package queue

import (
	"context"
	"sync"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"
)

// An attempt is one run of one job.
type attempt struct {
	job    int64
	number int
}

// A ledger knows which jobs this process is working. The database can say
// otherwise, where it was away just as a job was fetched or ended.
type ledger struct {
	working sync.Map
	// missed has this process's jobs that the last look found running in the database alone.
	missed map[attempt]bool
}

func (l *ledger) track(ctx context.Context, job *rivertype.JobRow, work func(context.Context) error) error {
	l.working.Store(attempt{job.ID, job.Attempt}, true)
	defer l.working.Delete(attempt{job.ID, job.Attempt})
	return work(ctx)
}

// RescueAll gives back the jobs of every process that has died, and those that
// this one has lost. Calls must be seconds apart: a job is briefly running in
// the database alone before and after its work.
func (q *Queue) RescueAll(ctx context.Context) error {
	running, err := q.JobList(ctx, river.NewJobListParams().States(rivertype.JobStateRunning).First(maxRunning))
	if err != nil {
		return err
	}
	missedBefore := q.ledger.missed
	q.ledger.missed = map[attempt]bool{}
	for _, job := range running.Jobs {
		this := attempt{job.ID, job.Attempt}
		switch _, working := q.ledger.working.Load(this); {
		case q.RunsElsewhere(job):
			err = q.store.Rescue(ctx, job)
		case !working && missedBefore[this]:
			err = q.store.GiveBack(ctx, job)
		case !working:
			q.ledger.missed[this] = true
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (q *Queue) rescue(ctx context.Context, running []*rivertype.JobRow) error {
	for _, job := range running {
		if err := q.store.Rescue(ctx, job); err != nil {
			return err
		}
	}
	return nil
}
