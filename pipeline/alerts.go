package pipeline

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"github.com/riverqueue/river"

	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/pipeline/trends"
)

const (
	// One outage can bring dozens of new errors. The rest wait for the next day.
	alertsPerKindAndDay = 5
	// The judge's quick retries, which ride out a hiccup, are over by then.
	judgeFailingFor = 5 * time.Minute
	// A judge that nobody has tried for so long isn't known to be failing.
	judgeUnusedAfter = 24 * time.Hour
	// River waits attempt⁴ seconds, so the last is 11 hours after the first.
	deliveryAttempts = 12
)

// checkAlerts queues an alert for each new incident. It does nothing without a
// webhook. Without consent it does, so that the alerts show what holds them up.
func (p *Pipeline) checkAlerts(ctx context.Context) error {
	if p.settings.Alerts.URL == "" {
		return nil
	}
	now := time.Now()
	return errors.Join( // a check that fails doesn't hold back the others
		p.checkJudgeStreak(ctx, now),
		p.checkScores(ctx, now),
		p.checkProblems(ctx, now),
		p.store.PruneAlerts(ctx, now.Add(-trends.NewProblemMemory)),
	)
}

func (p *Pipeline) checkJudgeStreak(ctx context.Context, now time.Time) error {
	streak, err := p.store.JudgeStreak(ctx)
	if streak == nil || now.Sub(streak.Last) > judgeUnusedAfter {
		return err
	}
	if streak.Failures < maxLasting || streak.Last.Sub(streak.First) < judgeFailingFor {
		return nil
	}
	return p.raise(ctx, judgeIncident(streak), now)
}

func (p *Pipeline) checkScores(ctx context.Context, now time.Time) error {
	w, err := p.weighting(ctx)
	if err != nil {
		return err
	}
	watch := trends.Watch{Window: p.settings.Alerts.Window, Drop: p.settings.Alerts.Drop}
	look, err := watch.Look(ctx, p.store, w.Weights, now)
	if err != nil {
		return fmt.Errorf("look for a regression: %w", err)
	}
	// First, for one that ended while no worker was looking.
	if err := p.store.EndIncidents(ctx, regressionAlert, now.Add(-look.OverAfter)); err != nil || !look.IsRegression {
		return err
	}
	return p.raise(ctx, regressionIncident(look), now)
}

func (p *Pipeline) checkProblems(ctx context.Context, now time.Time) error {
	problems, err := trends.NewProblems(ctx, p.store, now)
	if err != nil {
		return fmt.Errorf("look for new problems: %w", err)
	}
	for _, problem := range problems {
		problem.Tool = p.redactor.Text(problem.Tool) // the user's patterns may have grown since it was stored
		if err := p.raise(ctx, problemIncident(problem), now); err != nil {
			return err
		}
	}
	return nil
}

// raise commits an alert together with the job that delivers it.
func (p *Pipeline) raise(ctx context.Context, incident store.Incident, now time.Time) error {
	return p.store.InTx(ctx, func(tx *sql.Tx) error {
		id, err := p.store.RaiseAlert(ctx, tx, incident, now, alertsPerKindAndDay)
		if err == nil && id != "" {
			_, err = p.queue.InsertTx(ctx, tx, alertArgs{id}, nil)
		}
		return err
	})
}

type alertArgs struct {
	Alert string `json:"alert"`
}

func (alertArgs) Kind() string { return "alert" }

func (alertArgs) InsertOpts() river.InsertOpts {
	return river.InsertOpts{Queue: choreQueue, MaxAttempts: deliveryAttempts}
}

func (p *Pipeline) addAlertWorkers() { river.AddWorker(p.workers, river.WorkFunc(p.deliver)) }

// deliver posts an alert twice only if the answer to the first post is lost.
func (p *Pipeline) deliver(ctx context.Context, job *river.Job[alertArgs]) error {
	record, err := p.store.Alert(ctx, job.Args.Alert)
	if errors.Is(err, store.ErrNotFound) || err == nil && record.Delivery == store.Delivered {
		return nil
	} else if err != nil {
		return err
	}
	failure := postAlert(ctx, p.settings, record.Alert)
	delivery, cause := store.Delivered, ""
	if failure != nil {
		if errors.Is(ctx.Err(), context.Canceled) {
			return ctx.Err() // the worker is stopping, and the job stays
		}
		delivery, cause = store.Pending, p.presentable(failure.Error())
		if job.Attempt >= job.MaxAttempts {
			delivery = store.Undelivered
		}
	}
	return errors.Join(failure, p.store.NoteDelivery(context.WithoutCancel(ctx), record.ID, delivery, cause))
}
