package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/vitals/vitals/feedback"
)

func newWorkerCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "worker",
		Short: "Work the queue until stopped",
		Long: `Score and judge what is queued, and try once a day to make a proposal. Any
number of workers can share a store.`,
		Example: "  vitals worker",
		Args:    noArguments,
		RunE:    a.withSettings(a.worker),
	}
}

func (a *app) worker(ctx context.Context, _ []string) error {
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

	log := a.logger(slog.LevelInfo)
	log.Info("working the queue")
	return p.Work(ctx, a.logger(slog.LevelWarn), func(ctx context.Context) error {
		proposal, err := desk.Propose(ctx)
		if none, isNone := errors.AsType[*feedback.NoProposal](err); isNone {
			log.Info("no proposal", "why", none.Reason, "more_ratings", none.MoreRatings)
			return nil
		} else if err == nil {
			log.Info("a proposal is pending", "proposal", proposal.ID)
		}
		return err
	})
}

// logger redacts what it logs, since an error can quote a path or a URL.
func (a *app) logger(level slog.Level) *slog.Logger {
	return slog.New(slog.NewTextHandler(a.stderr, &slog.HandlerOptions{Level: level, ReplaceAttr: func(_ []string, attr slog.Attr) slog.Attr {
		if kind := attr.Value.Kind(); kind == slog.KindString || kind == slog.KindAny {
			return slog.String(attr.Key, a.printable(fmt.Sprint(attr.Value)))
		}
		return attr
	}}))
}
