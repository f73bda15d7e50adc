package pipeline

import (
	"context"
	"database/sql"
	"errors"
	"log/slog"
	"time"

	"github.com/riverqueue/river"
)

const (
	choreQueue = "chores"
	// How often a worker looks for the jobs of dead workers, and for new consent.
	tendInterval = 5 * time.Second
)

// A choreArgs names something that one of the workers does every so often.
type choreArgs struct {
	Name string `json:"name"`
}

func (choreArgs) Kind() string { return "chore" }

type chore struct {
	every time.Duration
	do    func(context.Context) error
}

// Start starts the workers of a lasting process, which then calls Tend. Among all
// the workers of a store, one calls daily each day, and one samples idle sessions
// where judge.auto allows. Nothing else may use the pipeline until it has returned.
func (p *Pipeline) Start(ctx context.Context, log *slog.Logger, daily func(context.Context) error) error {
	chores := map[string]chore{
		"daily":     {24 * time.Hour, daily},
		"rescore":   {time.Hour, p.queueOutdated},
		"sample":    {5 * time.Minute, p.queueIdle},
		"alerts":    {5 * time.Minute, p.checkAlerts},
		"retention": {time.Hour, p.applyRetention},
		"spans":     {time.Hour, p.sweepSpans},
		"traces":    {5 * time.Minute, p.tendTraces},
	}
	river.AddWorker(p.workers, river.WorkFunc(func(ctx context.Context, job *river.Job[choreArgs]) error {
		if c, known := chores[job.Args.Name]; known {
			return c.do(ctx)
		}
		return nil // a newer version's
	}))
	var periodic []*river.PeriodicJob
	for name, c := range chores {
		periodic = append(periodic, river.NewPeriodicJob(river.PeriodicInterval(c.every), func() (river.JobArgs, *river.InsertOpts) {
			// Unique, so that a restart or a change of leader doesn't repeat it.
			return choreArgs{name}, &river.InsertOpts{Queue: choreQueue, MaxAttempts: 3, UniqueOpts: river.UniqueOpts{ByArgs: true, ByPeriod: c.every}}
		}, &river.PeriodicJobOpts{RunOnStart: true}))
	}
	if err := p.queue.MakeLasting(log, periodic); err != nil {
		return err
	}
	return errors.Join(p.queue.Work(choreQueue, 1), p.queue.Start(ctx))
}

// Tend keeps the workers that Start began at work. It returns when ctx ends.
func (p *Pipeline) Tend(ctx context.Context, log *slog.Logger) {
	for lastProblem := "?"; ; {
		// A worker that may not send must leave the judge's jobs to one that may.
		problem := ""
		if err := p.joinJudgeQueues(); err != nil {
			problem = err.Error()
		}
		if problem != lastProblem && problem != "" {
			log.Warn("not judging", "why", p.redactor.Text(problem))
		}
		if lastProblem = problem; ctx.Err() == nil {
			if err := p.queue.RescueAll(ctx); err != nil && ctx.Err() == nil {
				log.Error("can't read the queue", "error", p.redactor.Text(err.Error()))
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(tendInterval):
		}
	}
}

func (p *Pipeline) joinJudgeQueues() error {
	if err := p.judge.Check(false); err != nil {
		return err
	}
	if err := p.queue.Work(judgeQueue, p.settings.Judge.Concurrency); err != nil || !p.mayJudgeIdle() {
		return err
	}
	return p.queue.Work(autoJudgeQueue, p.settings.Judge.Concurrency)
}

func (p *Pipeline) mayJudgeIdle() bool { return p.judge.Check(true) == nil }

func (p *Pipeline) queueOutdated(ctx context.Context) error {
	keys, err := p.outdated(ctx)
	if err != nil {
		return err
	}
	return p.store.InTx(ctx, func(tx *sql.Tx) error { return p.enqueueScores(ctx, tx, keys) })
}

func (p *Pipeline) queueIdle(ctx context.Context) error {
	if !p.mayJudgeIdle() {
		return nil
	}
	batch, err := p.SampleIdle(ctx)
	if err == nil {
		_, err = p.enqueueBatch(ctx, batch)
	}
	return err
}
