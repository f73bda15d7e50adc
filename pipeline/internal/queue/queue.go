// Package queue runs River's workers in a process that may be short-lived, and
// may be killed.
package queue

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/rivertype"

	"github.com/vitals/vitals/internal/store"
)

const (
	// River's default of 100 ms would cap a scan at a few jobs a second.
	fetchCooldown = time.Millisecond
	// Only an insert wakes the workers. A rescued job waits for the poll.
	fetchPoll   = 100 * time.Millisecond
	lastingPoll = time.Second
	// How often Drain looks at jobs that other processes are running.
	drainPoll   = 50 * time.Millisecond
	stopTimeout = 5 * time.Second
	maxRunning  = 1000
)

// A Queue inserts jobs and, once started, works them.
type Queue struct {
	*river.Client[*sql.Tx]

	store    *store.Store
	config   river.Config
	names    []string
	withdraw func() // set while it is started
	failure  atomic.Pointer[string]
	ledger   ledger
	trouble  trouble
}

// New returns a queue that runs so many workers at once on each named queue.
func New(s *store.Store, workers *river.Workers, concurrency map[string]int) (*Queue, error) {
	q := &Queue{store: s}
	queues := map[string]river.QueueConfig{}
	for name, count := range concurrency {
		queues[name], q.names = river.QueueConfig{MaxWorkers: count}, append(q.names, name)
	}
	q.config = river.Config{
		ID: rand.Text(), Queues: queues, Workers: workers, FetchCooldown: fetchCooldown, FetchPollInterval: fetchPoll,
		Hooks:                  []rivertype.Hook{river.HookWorkEndFunc(q.noteFailure)},
		Middleware:             []rivertype.Middleware{river.WorkerMiddlewareFunc(q.ledger.track)},
		LeaderElectionDisabled: true, // a leader's chores need a process that stays up
		Logger:                 slog.New(slog.DiscardHandler),
	}
	return q, q.connect()
}

func (q *Queue) connect() (err error) {
	config := q.config
	q.Client, err = river.NewClient(watchedDriver{q.store.Driver(), &q.trouble}, &config)
	return err
}

// MakeLasting is for a process that stays up: it stands for leader, who inserts
// the periodic jobs. Call it before Work and Start.
func (q *Queue) MakeLasting(log *slog.Logger, periodic []*river.PeriodicJob) error {
	q.config.LeaderElectionDisabled, q.config.PeriodicJobs = false, periodic
	q.config.Logger, q.config.FetchPollInterval = log, lastingPoll
	return q.connect()
}

// Start starts the workers, unless they run already. They run until Stop.
func (q *Queue) Start(ctx context.Context) error {
	if q.withdraw != nil {
		return nil
	}
	if !q.config.LeaderElectionDisabled {
		_ = q.store.DeposeFutureLeader(ctx) // or the next worker does
	}
	withdraw, err := q.store.Announce(ctx, q.ID())
	if err != nil {
		return err
	}
	// River would count a job that ctx cancels as failed, and put it off.
	if err := q.Client.Start(context.WithoutCancel(ctx)); err != nil {
		withdraw()
		return fmt.Errorf("start the workers: %w", err)
	}
	q.withdraw = withdraw
	return nil
}

// Stop cancels the jobs that are still running; the next start picks them up.
func (q *Queue) Stop() {
	if q.withdraw == nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), stopTimeout)
	defer cancel()
	_ = q.StopAndCancel(ctx)
	_ = q.store.PruneJobs(ctx) // or the next time
	q.withdraw()
	q.withdraw = nil
}

// Work adds a queue for so many workers at once, unless it is worked already.
func (q *Queue) Work(name string, workers int) error {
	if slices.Contains(q.names, name) {
		return nil
	}
	q.names = append(q.names, name)
	return q.Queues().Add(name, river.QueueConfig{MaxWorkers: workers})
}

// Drain works until no job of the named queue is due or running, here or in
// another process. It starts the workers only if there is something to do.
func (q *Queue) Drain(ctx context.Context, name string) error {
	return q.DrainUntil(ctx, name, time.Now)
}

// DrainUntil is Drain that also waits for the jobs that fall due by the horizon.
func (q *Queue) DrainUntil(ctx context.Context, name string, horizon func() time.Time) error {
	finished, unsubscribe := q.Subscribe(river.EventKindJobCompleted, river.EventKindJobFailed, river.EventKindJobSnoozed)
	defer unsubscribe()
	if err := q.wakeStalled(ctx); err != nil {
		return err
	}
	for idle := 0; idle < 2; { // a job can pass from running to due between the two looks
		busy, err := q.isBusy(ctx, name, horizon())
		if err != nil {
			return fmt.Errorf("read the queue: %w", err)
		}
		if err := q.trouble.take(busy); err != nil {
			return err
		}
		if !busy {
			idle++
			continue
		}
		idle = 0
		if err := q.Start(ctx); err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-finished:
		case <-time.After(drainPoll):
		}
	}
	return nil
}

// Unfinished returns the oldest jobs of the named queues that are yet to end.
func (q *Queue) Unfinished(ctx context.Context, names ...string) ([]*rivertype.JobRow, error) {
	const most = 10_000 // that River lists at once
	if err := q.wakeStalled(ctx); err != nil {
		return nil, err
	}
	states := []rivertype.JobState{rivertype.JobStateAvailable, rivertype.JobStateScheduled, rivertype.JobStateRetryable, rivertype.JobStateRunning}
	unfinished, err := q.JobList(ctx, river.NewJobListParams().Queues(names...).States(states...).First(most))
	if err != nil {
		return nil, fmt.Errorf("read the queue: %w", err)
	}
	return unfinished.Jobs, nil
}

// RunsElsewhere reports whether another process is working a job.
func (q *Queue) RunsElsewhere(job *rivertype.JobRow) bool {
	return job.State == rivertype.JobStateRunning && len(job.AttemptedBy) > 0 && job.AttemptedBy[len(job.AttemptedBy)-1] != q.ID()
}

// LastFailure returns the error of the last job that failed in this process, or "".
func (q *Queue) LastFailure() string { return *cmp.Or(q.failure.Load(), new("")) }

func (q *Queue) noteFailure(ctx context.Context, _ *rivertype.JobRow, err error) error {
	if _, isSnooze := errors.AsType[*rivertype.JobSnoozeError](err); isSnooze {
		return err
	}
	if err != nil && errors.Is(ctx.Err(), context.Canceled) {
		return ctx.Err() // whatever a driver made of it, so that River gives the attempt back
	}
	if err != nil {
		firstLine, _, _ := strings.Cut(err.Error(), "\n")
		q.failure.Store(&firstLine)
		q.trouble.noteJob(err)
	}
	return err
}

func (q *Queue) isBusy(ctx context.Context, name string, horizon time.Time) (bool, error) {
	list := river.NewJobListParams().Queues(name)
	soonest := list.OrderBy(river.JobListOrderByScheduledAt, river.SortOrderAsc).First(1)
	busy := false
	for _, state := range []rivertype.JobState{rivertype.JobStateScheduled, rivertype.JobStateAvailable} {
		waiting, err := q.JobList(ctx, soonest.States(state))
		if err != nil {
			return false, err
		}
		if len(waiting.Jobs) == 0 {
			continue
		}
		job := waiting.Jobs[0]
		isLater := job.ScheduledAt.After(horizon.Add(drainPoll))
		if isLater && !IsNew(job) {
			continue
		}
		// Making a snoozed job available is a leader's chore, and there is none.
		if isLater || state == rivertype.JobStateScheduled && job.ScheduledAt.Before(time.Now()) {
			if err := q.store.WakeJob(ctx, job.ID); err != nil {
				return false, err
			}
		}
		busy = true
	}
	running, err := q.JobList(ctx, list.States(rivertype.JobStateRunning).First(maxRunning))
	if err != nil {
		return false, err
	}
	return busy || len(running.Jobs) > 0, q.rescue(ctx, running.Jobs)
}

// Complete finishes a job in the transaction that saves its outcome.
func Complete[T river.JobArgs](ctx context.Context, tx *sql.Tx, job *river.Job[T]) error {
	_, err := river.JobCompleteTx[riverdriver.Driver[*sql.Tx]](ctx, tx, job)
	return err
}
