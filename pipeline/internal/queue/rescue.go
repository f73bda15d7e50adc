package queue

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"
)

// A job is briefly running in the database alone, before and after its work.
const lostAfter = 4 * time.Second

// An attempt is one run of one job.
type attempt struct {
	job    int64
	number int
}

// A ledger knows which jobs this process is working. The database can say
// otherwise, where it was away just as a job was fetched or ended.
type ledger struct {
	working sync.Map

	mu sync.Mutex
	// missed says since when a job has been running in the database, and not here.
	missed map[attempt]time.Time
}

func (l *ledger) track(ctx context.Context, job *rivertype.JobRow, work func(context.Context) error) error {
	l.working.Store(attempt{job.ID, job.Attempt}, true)
	defer l.working.Delete(attempt{job.ID, job.Attempt})
	return work(ctx)
}

// RescueAll gives back the jobs of every process that has died, and those that
// this one has lost. It also wakes those that wait for no reason.
func (q *Queue) RescueAll(ctx context.Context) error {
	running, err := q.JobList(ctx, river.NewJobListParams().States(rivertype.JobStateRunning).First(maxRunning))
	if err != nil {
		return err
	}
	return cmp.Or(q.rescue(ctx, running.Jobs), q.wakeStalled(ctx))
}

func (q *Queue) rescue(ctx context.Context, running []*rivertype.JobRow) error {
	q.ledger.mu.Lock()
	defer q.ledger.mu.Unlock()
	missedBefore := q.ledger.missed
	q.ledger.missed = map[attempt]time.Time{}
	for _, job := range running {
		this := attempt{job.ID, job.Attempt}
		if _, working := q.ledger.working.Load(this); working {
			continue
		}
		since := cmp.Or(missedBefore[this], time.Now())
		q.ledger.missed[this] = since
		giveBack := q.store.Rescue
		if !q.RunsElsewhere(job) && time.Since(since) > lostAfter {
			giveBack = q.store.GiveBack
		}
		if err := giveBack(ctx, job); err != nil {
			return err
		}
	}
	return nil
}

func (q *Queue) wakeStalled(ctx context.Context) error {
	stalled, err := q.store.StalledJobs(ctx)
	if err != nil {
		return fmt.Errorf("read the queue: %w", err)
	}
	for _, id := range stalled {
		if err := q.store.WakeJob(ctx, id); err != nil {
			return err
		}
	}
	return nil
}

// IsNew reports whether a job has yet to be tried. It is due then, whatever time
// it bears: that is by the database's clock, which can be ahead of this one.
func IsNew(job *rivertype.JobRow) bool {
	return job.State == rivertype.JobStateAvailable && job.AttemptedAt == nil
}
