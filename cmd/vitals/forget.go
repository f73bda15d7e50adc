package main

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/vitals/vitals/cmd/internal/selection"
	"github.com/vitals/vitals/cmd/internal/terminal"
	"github.com/vitals/vitals/pipeline"
)

func newForgetCommand(a *app) *cobra.Command {
	var before time.Time
	var yes bool
	command := &cobra.Command{
		Use:   "forget [ID...]",
		Short: "Remove sessions for good, by id or age",
		Long: `Remove sessions with their transcripts, runs, ratings and subagents, and the
traces that trace.auto wrote of them. A later scan doesn't bring them back. The
agents' own logs, and traces that you bundled, are left alone.`,
		Example: "  vitals forget 6e18f465\n  vitals forget --before 90d --yes",
		RunE:    a.withSettings(func(ctx context.Context, names []string) error { return a.forget(ctx, names, before, yes) }),
	}
	command.Flags().Func("before", "all last active before `WHEN`: 2026-03-01 or 90d", func(text string) (err error) {
		before, _, err = selection.When(text, time.Now())
		if err == nil && strings.HasSuffix(strings.TrimSpace(text), "m") { // meant as months, it would remove everything
			return errors.New("m would mean minutes; give months as days, such as 90d, or give a date")
		}
		return err
	})
	command.Flags().BoolVarP(&yes, "yes", "y", false, "with --before, remove them; else they are only counted")
	return command
}

func (a *app) forget(ctx context.Context, names []string, before time.Time, yes bool) error {
	if (len(names) == 0) == before.IsZero() {
		return usagef("forget needs either sessions' ids or --before")
	}
	if err := a.openExistingStore(ctx); err != nil {
		return err
	}
	var keys []string
	for _, name := range names { // all of them or none
		found, err := a.findSession(ctx, name)
		if err != nil {
			return err
		}
		keys = append(keys, found.Key)
	}
	if len(names) == 0 {
		var err error
		if keys, err = a.store.ActiveBefore(ctx, before); err != nil {
			return err
		}
		if len(keys) > 0 && !yes {
			return usagef("that would remove %s for good, with any subagents; add --yes to do it", terminal.Count(len(keys), "session"))
		}
	}

	removed, err := a.store.Forget(ctx, keys)
	// Also after a failure, which can come when some are gone already.
	if err = errors.Join(err, pipeline.RemoveForgottenTraces(ctx, a.store, a.settings)); err != nil {
		return err
	}
	if a.json {
		return a.printJSON(map[string]int{"forgotten": removed})
	}
	subagents := ""
	if removed > len(keys) {
		subagents = ", subagents included"
	}
	a.out.Say("Forgot %s%s.", terminal.Count(removed, "session"), subagents)
	return nil
}

func (a *app) warnOfForgotten(sessions int) {
	if sessions > 0 {
		a.warn("left out %s", terminal.Count(sessions, "forgotten session"))
	}
}
