package main

import (
	"context"
	"errors"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/vitals/vitals/feedback"
)

func newWorkerCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "worker",
		Short: "Work the queue until stopped",
		Long: `Score and judge what is queued, post alerts, apply retention.days, and try once
a day to make a proposal. Any number of workers can share a store.`,
		Example: "  vitals worker",
		Args:    noArguments,
		RunE:    a.withSettings(a.worker),
	}
}

func (a *app) worker(ctx context.Context, _ []string) error {
	a.lasting = true
	if err := a.openStore(ctx); err != nil {
		return err
	}
	desk, err := feedback.New(a.store, a.settings)
	if err != nil {
		return err
	}
	p, err := a.newPipeline()
	if err != nil {
		return err
	}
	defer p.Close()

	if err := p.Start(ctx, a.queueLogger(), a.proposeDaily(desk)); err != nil {
		return err
	}
	a.logger().Info("working the queue", "store", a.store.String(), "version", version)
	a.exitSoonAfter(ctx)
	p.Tend(ctx, a.logger())
	return nil
}

func (a *app) proposeDaily(desk *feedback.Desk) func(context.Context) error {
	log := a.logger()
	return func(ctx context.Context) error {
		proposal, err := desk.Propose(ctx)
		if none, isNone := errors.AsType[*feedback.NoProposal](err); isNone {
			log.Info("no proposal", "why", none.Reason, "more_ratings", none.MoreRatings)
			return nil
		} else if err == nil {
			log.Info("a proposal is pending", "proposal", proposal.ID)
		}
		return err
	}
}

// exitSoonAfter ends the process even if a dead database holds up its closing.
// Nothing is lost by that: another worker takes over the jobs of a dead one.
func (a *app) exitSoonAfter(ctx context.Context) {
	const limit = 6 * time.Second // Docker kills after ten, and a busy machine is slow to let go
	log := a.logger()
	context.AfterFunc(ctx, func() {
		log.Info("stopping")
		time.AfterFunc(limit, func() {
			log.Warn("stopped without waiting for the database")
			os.Exit(exitOK)
		})
	})
}
