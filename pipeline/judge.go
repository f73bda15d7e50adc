package pipeline

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/riverqueue/river/rivertype"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/pipeline/internal/deep"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/judge"
)

// A Batch is a set of sessions for the judge.
type Batch struct {
	Keys []string
	// Force judges a revision that this model and prompt have judged already.
	Force bool
	// Queued asks for the backlog itself, with what judge.auto has left and what was held back.
	Queued bool

	auto    bool
	draw    store.Draw
	backlog []leftJob
}

// A Judgement is what came of one session of a batch.
type Judgement struct {
	Key string
	Run scored.Run
	// Reused is set where an earlier verdict stood, and no call was made.
	Reused bool
	// RetryAt is when the queue may try again. It is zero where it won't.
	RetryAt time.Time
	// Unasked is set for a session of the backlog that the batch didn't ask for.
	Unasked bool
}

// OnSend sets the function that is called before a transcript leaves. It can
// be called from several workers at once.
func (p *Pipeline) OnSend(notify func(sessionID string, r *judge.Request)) { p.judge.OnSend = notify }

// CheckJudge says why the judge can't be called, or returns nil.
func (p *Pipeline) CheckJudge() error { return p.judge.Check(false) }

// Judge queues a batch and works the queue. Each session of the batch, and of
// its backlog that fell due, has a deep run and a judgement when it returns. It
// gives up on an endpoint that only fails, and leaves those jobs for later. If
// ctx is cancelled, it withdraws the batch's jobs.
func (p *Pipeline) Judge(ctx context.Context, batch Batch) ([]Judgement, error) {
	if unavailable := p.judge.Check(batch.auto); unavailable != nil {
		return p.collect(ctx, batch, nil, unavailable)
	}
	if err := p.wakeHeld(ctx, batch); err != nil {
		return nil, err
	}
	jobs := map[string]int64{}
	if err := p.workBatch(ctx, batch, jobs); err != nil {
		if ctx.Err() != nil { // whoever stops a batch doesn't want to pay for it later
			return nil, errors.Join(err, p.withdraw(context.WithoutCancel(ctx), batch, jobs))
		}
		return nil, err
	}

	cause := "another command replaced or withdrew its job"
	if failure := p.queue.LastFailure(); failure != "" {
		cause = "the job could not be run: " + failure
	} else if !p.health.deadline().IsZero() {
		cause = "the endpoint was failing, so this session has not been sent yet"
	}
	notRun := &deep.Unavailable{Reason: "queued", Cause: errors.New(cause)}
	judgements, err := p.collect(ctx, batch, jobs, notRun)
	if err != nil {
		return nil, err
	}
	ofBacklog, err := p.collectBacklog(ctx, batch, notRun)
	return append(judgements, ofBacklog...), err
}

// workBatch fills in each session's job. Commands that ask for one session share
// its job, so it queues again whatever another has withdrawn.
func (p *Pipeline) workBatch(ctx context.Context, batch Batch, jobs map[string]int64) error {
	for {
		queued, err := p.enqueueBatch(ctx, batch)
		if err != nil {
			return err
		}
		maps.Copy(jobs, queued)
		if err := p.workJudgeQueues(ctx, p.queuesOf(batch)); err != nil {
			return err
		}
		batch.Keys, batch.draw = nil, store.Draw{}
		for key, job := range queued {
			if row, err := p.queue.JobGet(ctx, job); err == nil && row.State == rivertype.JobStateCancelled {
				batch.Keys = append(batch.Keys, key)
			}
		}
		if len(batch.Keys) == 0 {
			return nil
		}
	}
}

// withdraw cancels a batch's jobs, but none that another process is paying for already.
func (p *Pipeline) withdraw(ctx context.Context, batch Batch, jobs map[string]int64) error {
	var unsent []string
	for key, job := range jobs {
		if row, err := p.queue.JobGet(ctx, job); err == nil && (row.FinalizedAt != nil || p.queue.RunsElsewhere(row)) {
			continue
		}
		if _, err := p.queue.JobCancel(ctx, job); errors.Is(err, rivertype.ErrNotFound) {
			continue // another command has replaced it
		} else if err != nil {
			return fmt.Errorf("withdraw the batch: %w", err)
		}
		run, err := p.runOfJob(ctx, key, job)
		if err != nil {
			return err
		}
		if run == nil || run.Tries == 0 {
			unsent = append(unsent, key)
		}
	}
	return p.store.CutDraw(ctx, batch.draw, unsent)
}

func (p *Pipeline) enqueueBatch(ctx context.Context, batch Batch) (map[string]int64, error) {
	jobs := map[string]int64{}
	return jobs, p.store.InTx(ctx, func(tx *sql.Tx) (err error) {
		if err := p.store.SaveDraw(ctx, tx, batch.draw); err != nil {
			return err
		}
		for _, key := range slices.Sorted(slices.Values(batch.Keys)) { // one order for everyone, so no deadlock
			if jobs[key], err = p.enqueueJudge(ctx, tx, judgeArgs{Session: key, Force: batch.Force, Auto: batch.auto}); err != nil {
				return err
			}
		}
		return nil
	})
}

func (p *Pipeline) collect(ctx context.Context, batch Batch, jobs map[string]int64, notRun error) ([]Judgement, error) {
	judgements := make([]Judgement, len(batch.Keys))
	for i, key := range batch.Keys {
		var err error
		if judgements[i], err = p.judgement(ctx, key, jobs[key], batch.Force, notRun); err != nil {
			return nil, fmt.Errorf("read the deep run of session %s: %w", key, err)
		}
	}
	return judgements, nil
}

// judgement finds what a job, which may be 0, made of a session. Where it made
// nothing, that is recorded with the cause notRun.
func (p *Pipeline) judgement(ctx context.Context, key string, job int64, force bool, notRun error) (Judgement, error) {
	j := Judgement{Key: key}
	if row, err := p.queue.JobGet(ctx, job); err == nil && row.FinalizedAt == nil {
		j.RetryAt = row.ScheduledAt
	} else if err != nil && !errors.Is(err, rivertype.ErrNotFound) {
		return j, err
	}
	runs, err := p.store.Runs(ctx, key)
	if err != nil {
		return j, err
	}
	for _, run := range slices.Backward(runs) {
		if job != 0 && run.Judging != nil && run.Job == job {
			j.Run = run
			return j, nil
		}
	}

	t, err := p.store.Transcript(ctx, key)
	if err != nil {
		return j, err
	}
	if at := slices.IndexFunc(runs, func(run scored.Run) bool { return run.Mode == scored.DeepSuccess }); at >= 0 && p.isJudged(t) && !force {
		j.Run, j.Reused = runs[at], true
		return j, nil
	}
	j.Run = p.judge.RunOf(judge.Outcome{}, notRun)
	j.Run.Job = job
	return j, p.store.InTx(ctx, func(tx *sql.Tx) error { return p.store.SaveDeepRun(ctx, tx, t.Scored(scoring.Result{}, 0), j.Run) })
}
