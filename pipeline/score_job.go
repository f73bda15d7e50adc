package pipeline

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/riverqueue/river"

	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/pipeline/internal/queue"
	"github.com/vitals/vitals/scoring"
)

const (
	scoreQueue = "score"
	// A job costs a few milliseconds whatever it does, so it takes a batch.
	sessionsPerJob = 50
	// Jobs take turns with a scan at SQLite's one writer. Fewer fall behind it,
	// and then have to load the transcripts that it has already observed.
	minScoreWorkers = 4
)

// scoreArgs names no revision: the job scores what is current when it runs.
type scoreArgs struct {
	Sessions []string `json:"sessions"`
}

func (scoreArgs) Kind() string { return "score" }

func (scoreArgs) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: scoreQueue, MaxAttempts: 5}
}

type scoreWorker struct {
	river.WorkerDefaults[scoreArgs]
	pipeline *Pipeline
}

func (*scoreWorker) Timeout(*river.Job[scoreArgs]) time.Duration { return 10 * time.Minute }

// Work saves the batch's runs and completes the job in one transaction. A
// session that fails doesn't hold back the others, but fails the job.
func (w *scoreWorker) Work(ctx context.Context, job *river.Job[scoreArgs]) error {
	weights, err := w.pipeline.weighting(ctx)
	if err != nil {
		return err
	}
	heads, err := w.pipeline.store.Heads(ctx, job.Args.Sessions)
	if err != nil {
		return err
	}
	var runs []store.NewRun
	var failures []error
	for _, head := range heads { // before the transaction: SQLite has one writer
		scored, err := w.pipeline.score(ctx, head, weights)
		if err == nil {
			runs = append(runs, scored...)
		} else if !errors.Is(err, store.ErrNotFound) {
			failures = append(failures, err)
		}
	}
	err = w.pipeline.store.InTx(ctx, func(tx *sql.Tx) error {
		if err := w.pipeline.store.SaveRuns(ctx, tx, runs); err != nil || len(failures) > 0 {
			return err
		}
		return queue.Complete(ctx, tx, job)
	})
	return errors.Join(append(failures, err)...)
}

// score also weighs a stored verdict again, which takes no call to the judge.
func (p *Pipeline) score(ctx context.Context, head store.Head, w weighting) (runs []store.NewRun, err error) {
	defer recoverInto(&err)
	if observed := p.observed.take(head); observed != nil && !head.IsJudged {
		return []store.NewRun{head.Scored(observed.Score(w.Weights), w.state)}, nil
	}
	t, err := p.store.Transcript(ctx, head.Key)
	if err != nil {
		return nil, err
	}
	runs = []store.NewRun{t.Scored(scoring.Score(t.Session, w.Weights, nil), w.state)}
	if t.Verdict != nil {
		runs = append(runs, t.Rescored(scoring.Score(t.Session, w.Weights, t.Verdict), w.state))
	}
	return runs, nil
}

func (p *Pipeline) enqueueScores(ctx context.Context, tx *sql.Tx, keys []string) error {
	for batch := range slices.Chunk(keys, sessionsPerJob) {
		if err := p.enqueueScoreJob(ctx, tx, batch); err != nil {
			return err
		}
	}
	return nil
}

func (p *Pipeline) enqueueScoreJob(ctx context.Context, tx *sql.Tx, keys []string) error {
	if len(keys) == 0 {
		return nil
	}
	if _, err := p.queue.InsertTx(ctx, tx, scoreArgs{keys}, nil); err != nil {
		return fmt.Errorf("queue a score job: %w", err)
	}
	return nil
}

// QueueRescore queues the scoring of every session, in the transaction that changes the weights.
func (p *Pipeline) QueueRescore(ctx context.Context, tx *sql.Tx) error {
	keys, err := p.store.Keys(ctx, tx)
	if err != nil {
		return err
	}
	return p.enqueueScores(ctx, tx, keys)
}

// CatchUp works off the queue, and then scores again whatever an earlier
// scorer or other weights scored. It returns the number of those.
func (p *Pipeline) CatchUp(ctx context.Context) (int, error) {
	outdated, err := p.drain(ctx)
	if err != nil || len(outdated) == 0 {
		return 0, err
	}
	if err := p.store.InTx(ctx, func(tx *sql.Tx) error { return p.enqueueScores(ctx, tx, outdated) }); err != nil {
		return 0, err
	}
	left, err := p.drain(ctx)
	// Sessions that another process has stored since are no failure.
	if cause := p.queue.LastFailure(); err == nil && len(left) > 0 && cause != "" {
		err = fmt.Errorf("%d of the stored sessions could not be scored, and the next scan will try again: %s", len(left), cause)
	}
	return len(outdated), err
}

func (p *Pipeline) drain(ctx context.Context) (outdated []string, err error) {
	if err := p.queue.Drain(ctx, scoreQueue); err != nil {
		return nil, err
	}
	return p.outdated(ctx)
}

func (p *Pipeline) outdated(ctx context.Context) ([]string, error) {
	w, err := p.weighting(ctx)
	if err != nil {
		return nil, err
	}
	return p.store.Outdated(ctx, scoring.Version, w.Version())
}
