package pipeline

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/rivertype"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/pipeline/internal/deep"
	"github.com/vitals/vitals/pipeline/internal/queue"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/judge"
)

// What a person asked for doesn't wait behind what sampling picked.
const (
	judgeQueue     = "judge"
	autoJudgeQueue = "judge_auto"
)

type judgeArgs struct {
	Session string `json:"session" river:"unique"`
	Force   bool   `json:"force,omitempty"`
	Auto    bool   `json:"auto,omitempty"`
}

func (judgeArgs) Kind() string { return "judge" }

func (a judgeArgs) InsertOpts() river.InsertOpts {
	opts := river.InsertOpts{Queue: judgeQueue, MaxAttempts: 3, UniqueOpts: river.UniqueOpts{
		ByArgs: true,
		// River's default would let a finished job swallow the next request.
		ByState: []rivertype.JobState{
			rivertype.JobStateAvailable, rivertype.JobStatePending, rivertype.JobStateRunning, rivertype.JobStateRetryable, rivertype.JobStateScheduled,
		},
	}}
	if a.Auto {
		opts.Queue = autoJudgeQueue
	}
	return opts
}

type judgeWorker struct {
	river.WorkerDefaults[judgeArgs]
	pipeline *Pipeline
}

// Timeout is off: each call has its own, and a job may wait for the rate limit.
func (*judgeWorker) Timeout(*river.Job[judgeArgs]) time.Duration { return -1 }

// Work leaves one row however the run ends. After a passing failure it writes
// the row at once and snoozes; a later try replaces that row.
func (w *judgeWorker) Work(ctx context.Context, job *river.Job[judgeArgs]) error {
	p := w.pipeline
	t, err := p.store.Transcript(ctx, job.Args.Session)
	if errors.Is(err, store.ErrNotFound) || err == nil && p.isJudged(t) && !job.Args.Force {
		return nil
	} else if err != nil {
		return err
	}
	earlier, err := p.runOfJob(ctx, t.Key, job.ID)
	if err != nil {
		return err
	}

	var outcome judge.Outcome
	started := time.Now()
	of, failure := p.ask(ctx, t, job.Args.Auto, &outcome)
	if outcome.Calls == 0 && ctx.Err() != nil {
		return ctx.Err() // nothing has happened, and the job stays
	}
	p.health.note(started, outcome, failure)

	run := p.judge.RunOf(outcome, failure)
	if outcome.Calls == 0 && run.Reason == "fault" && store.IsAway(failure) {
		return failure // the store's, which says nothing of the session
	}
	if run.Job, run.Tries = job.ID, min(outcome.Calls, 1); earlier != nil { // being held back uses up no try
		run.Tries += earlier.Tries
	}
	delay := deep.RetryDelay(failure, run.Tries)

	err = afterPaying(ctx, func(ctx context.Context) error {
		return p.store.InTx(ctx, func(tx *sql.Tx) error {
			if err := p.store.SaveDeepRun(ctx, tx, of, run); err != nil || delay > 0 {
				return err
			}
			return queue.Complete(ctx, tx, job)
		})
	})
	if err == nil && delay > 0 {
		return river.JobSnooze(delay)
	}
	return err
}

// afterPaying runs what it takes to keep a verdict: also on the way out, and
// again during an outage of the database.
func afterPaying(ctx context.Context, do func(context.Context) error) error {
	const longestOutage = 5 * time.Minute
	patient, cancel := context.WithTimeout(ctx, longestOutage)
	defer cancel()
	return store.Persist(patient, func() error { return do(context.WithoutCancel(ctx)) })
}

// ask returns the score with the verdict, which is empty after an error.
func (p *Pipeline) ask(ctx context.Context, t *store.Transcript, auto bool, outcome *judge.Outcome) (of store.NewRun, err error) {
	defer recoverInto(&err)
	of = t.Scored(scoring.Result{}, 0)
	if err := p.health.check(); err != nil {
		return of, err
	}
	if err := p.judge.Ask(ctx, t.Session, auto, outcome); err != nil {
		return of, err
	}
	var w weighting // as they are after the call, which can be long
	err = afterPaying(ctx, func(ctx context.Context) (err error) {
		w, err = p.weighting(ctx)
		return err
	})
	if err != nil {
		return of, err
	}
	return t.Scored(scoring.Score(t.Session, w.Weights, outcome.Verdict), w.state), nil
}

func (p *Pipeline) isJudged(t *store.Transcript) bool {
	return t.Verdict != nil && t.Judge == p.judge.Version()
}

// runOfJob returns the latest run that a job has written, or nil.
func (p *Pipeline) runOfJob(ctx context.Context, key string, job int64) (latest *scored.Run, err error) {
	runs, err := p.store.Runs(ctx, key)
	for i, run := range runs {
		if run.Judging != nil && run.Job == job {
			latest = &runs[i]
		}
	}
	return latest, err
}

// enqueueJudge returns the id of the session's one unfinished job. A person's
// request replaces a job that is waiting for a later try, or is of another kind.
func (p *Pipeline) enqueueJudge(ctx context.Context, tx *sql.Tx, args judgeArgs) (int64, error) {
	inserted, err := p.queue.InsertTx(ctx, tx, args, nil)
	if err != nil {
		return 0, fmt.Errorf("queue a judge job: %w", err)
	}
	job := inserted.Job
	var queued judgeArgs
	_ = json.Unmarshal(job.EncodedArgs, &queued) // arguments that can't be read differ, and are replaced
	isAsAsked := !queued.Auto && (queued.Force || !args.Force) && len(job.AttemptedBy) == 0
	if !inserted.UniqueSkippedAsDuplicate || args.Auto || isAsAsked || job.State == rivertype.JobStateRunning {
		return job.ID, nil
	}
	if _, err := p.queue.JobDeleteTx(ctx, tx, job.ID); errors.Is(err, rivertype.ErrJobRunning) {
		return job.ID, nil
	} else if err != nil && !errors.Is(err, rivertype.ErrNotFound) {
		return 0, err
	}
	if inserted, err = p.queue.InsertTx(ctx, tx, args, nil); err != nil {
		return 0, fmt.Errorf("queue a judge job: %w", err)
	}
	return inserted.Job.ID, nil
}
