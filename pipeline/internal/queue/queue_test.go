package queue_test

import (
	"context"
	"database/sql"
	"errors"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/riverqueue/river"

	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/internal/testenv/expect"
	"github.com/vitals/vitals/pipeline/internal/queue"
)

type chore struct{}

func (chore) Kind() string { return "chore" }

type work func(context.Context, *store.Store, *river.Job[chore]) error

func succeed(context.Context, *store.Store, *river.Job[chore]) error { return nil }

// open stands for one process.
func open(t *testing.T, db testenv.Database, do work) (*queue.Queue, *store.Store) {
	t.Helper()
	s, err := store.Open(t.Context(), store.Location{Dir: db.Root, URL: db.URL, Timeout: testenv.Patience})
	expect.NoError(t, err)
	t.Cleanup(s.Close)
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, job *river.Job[chore]) error { return do(ctx, s, job) }))
	q, err := queue.New(s, workers, map[string]int{river.QueueDefault: 1})
	expect.NoError(t, err)
	t.Cleanup(q.Stop)
	return q, s
}

func insert(t *testing.T, q *queue.Queue, options river.InsertOpts) int64 {
	t.Helper()
	inserted, err := q.Insert(t.Context(), chore{}, &options)
	expect.NoError(t, err)
	return inserted.Job.ID
}

func wantJobs(t *testing.T, db testenv.Database, want ...string) {
	t.Helper()
	if diff := cmp.Diff(want, db.Rows(t, `SELECT state, attempt FROM river_job ORDER BY id`)); diff != "" {
		t.Errorf("jobs (-want +got)\n%s", diff)
	}
}

func TestDrainWorksWhatIsDueAndLeavesTheFuture(t *testing.T) {
	t.Parallel()
	testenv.OnBothEngines(t, func(t *testing.T, db testenv.Database) {
		q, _ := open(t, db, succeed)
		insert(t, q, river.InsertOpts{})
		insert(t, q, river.InsertOpts{ScheduledAt: time.Now().Add(time.Hour)})
		insert(t, q, river.InsertOpts{Queue: "another"})
		expect.NoError(t, q.Drain(t.Context(), river.QueueDefault))
		wantJobs(t, db, "completed|1", "scheduled|0", "available|0")
	})
}

func TestCompletionIsUndoneWithItsTransaction(t *testing.T) {
	t.Parallel()
	testenv.OnBothEngines(t, func(t *testing.T, db testenv.Database) {
		q, _ := open(t, db, func(ctx context.Context, s *store.Store, job *river.Job[chore]) error {
			return s.InTx(ctx, func(tx *sql.Tx) error { return errors.Join(queue.Complete(ctx, tx, job), errors.New("disk full")) })
		})
		insert(t, q, river.InsertOpts{MaxAttempts: 1})
		expect.NoError(t, q.Drain(t.Context(), river.QueueDefault))
		wantJobs(t, db, "discarded|1")
		if got := q.LastFailure(); got != "disk full" {
			t.Errorf("the last failure is %q", got)
		}
	})
}

func TestLiveWorkerKeepsItsJobAndAStoppedOneGivesItBack(t *testing.T) {
	t.Parallel()
	testenv.OnBothEngines(t, func(t *testing.T, db testenv.Database) {
		started := make(chan struct{}, 1)
		slow, _ := open(t, db, func(ctx context.Context, _ *store.Store, _ *river.Job[chore]) error {
			started <- struct{}{}
			<-ctx.Done()
			return errors.New("interrupted (9)") // as SQLite puts it
		})
		id := insert(t, slow, river.InsertOpts{})
		ctx, interrupt := context.WithCancel(t.Context())
		defer interrupt()
		expect.NoError(t, slow.Start(ctx))
		<-started

		other, s := open(t, db, succeed)
		job, err := other.JobGet(t.Context(), id)
		expect.NoError(t, err)
		expect.NoError(t, s.Rescue(t.Context(), job))
		wantJobs(t, db, "running|1")

		interrupt()
		slow.Stop()
		expect.NoError(t, other.Drain(t.Context(), river.QueueDefault))
		wantJobs(t, db, "completed|1")
	})
}

func TestDeadWorkersJobIsRunEvenOnItsLastAttempt(t *testing.T) {
	t.Parallel()
	testenv.OnBothEngines(t, func(t *testing.T, db testenv.Database) {
		q, _ := open(t, db, succeed)
		insert(t, q, river.InsertOpts{MaxAttempts: 1})
		workers := `jsonb('["gone"]')`
		if db.URL != "" {
			workers = `'{gone}'`
		}
		db.Exec(t, `UPDATE river_job SET state = 'running', attempt = 1, attempted_at = scheduled_at, attempted_by = `+workers)
		expect.NoError(t, q.Drain(t.Context(), river.QueueDefault))
		wantJobs(t, db, "completed|2")
	})
}

func TestOldFinishedJobsArePruned(t *testing.T) {
	t.Parallel()
	testenv.OnBothEngines(t, func(t *testing.T, db testenv.Database) {
		q, _ := open(t, db, succeed)
		insert(t, q, river.InsertOpts{})
		insert(t, q, river.InsertOpts{Queue: "another"})
		db.Exec(t, `UPDATE river_job SET id = 5000 WHERE id = $1`, insert(t, q, river.InsertOpts{}))
		expect.NoError(t, q.Drain(t.Context(), river.QueueDefault))
		q.Stop()
		wantJobs(t, db, "available|0", "completed|1")
	})
}
