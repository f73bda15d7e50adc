package queue

import (
	"context"
	"database/sql"
	"fmt"
	"sync/atomic"

	"github.com/riverqueue/river/riverdriver"

	"github.com/vitals/vitals/internal/store"
)

// trouble is what keeps the workers from getting on while the queue can still
// be read, as on a full disk. River would only log it, and try for ever.
type trouble struct {
	fetch atomic.Pointer[error] // of the last fetch
	full  atomic.Pointer[error]
}

func (t *trouble) noteJob(err error) {
	if store.IsFull(err) {
		t.full.Store(&err)
	}
}

// take returns each trouble once. A failed fetch counts only while jobs wait.
func (t *trouble) take(jobsWait bool) error {
	if err := t.full.Swap(nil); err != nil {
		return *err
	}
	if err := t.fetch.Swap(nil); err != nil && *err != nil && jobsWait {
		return fmt.Errorf("fetch a job: %w", *err)
	}
	return nil
}

type watchedDriver struct {
	riverdriver.Driver[*sql.Tx]
	trouble *trouble
}

func (d watchedDriver) GetExecutor() riverdriver.Executor {
	return watchedExecutor{d.Driver.GetExecutor(), d.trouble}
}

type watchedExecutor struct {
	riverdriver.Executor
	trouble *trouble
}

func (e watchedExecutor) JobGetAvailable(ctx context.Context, params *riverdriver.JobGetAvailableParams) (*riverdriver.JobGetAvailableResult, error) {
	jobs, err := e.Executor.JobGetAvailable(ctx, params)
	if ctx.Err() == nil && (err != nil || len(jobs.Jobs) > 0) { // finding nothing takes no write, and so shows nothing
		e.trouble.fetch.Store(&err)
	}
	return jobs, err
}
