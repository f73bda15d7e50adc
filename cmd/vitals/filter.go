package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/vitals/vitals/cmd/internal/selection"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/signals"
)

// addFilterFlags gives a command the flags that select sessions.
func addFilterFlags(command *cobra.Command, f *store.Filter) {
	for _, condition := range selection.Conditions {
		command.Flags().Func(condition.Name, condition.Usage, func(value string) error { return condition.Set(f, value) })
	}
	completeFlag(command, "band", scoring.Bands())
	completeFlag(command, "signal", signalNames())
}

func signalNames() []string {
	var names []string
	for _, signal := range signals.All() {
		names = append(names, signal.Name)
	}
	return names
}

func completeFlag[S ~string](command *cobra.Command, flag string, values []S) {
	// This fails only for a flag that doesn't exist.
	_ = command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(selection.Strings(values), cobra.ShellCompDirectiveNoFileComp))
}

// noMatch says that a filter selects nothing, and why where that is plain.
func (a *app) noMatch(ctx context.Context, f store.Filter) string {
	const none = "no session matches"
	if stored, err := a.store.Count(ctx); err == nil && stored == 0 {
		return fmt.Sprintf("%s: the store is empty; \"vitals scan%s\" fills it", none, a.out.Flags)
	}
	if f.Agent != "" {
		if found, err := a.store.Sessions(ctx, store.Query{Filter: store.Filter{Agent: f.Agent}, Order: store.ByTime, Limit: 1}); err == nil && len(found) == 0 {
			return fmt.Sprintf("%s: no agent has the whole name %q; \"vitals trends --by agent%s\" lists them", none, f.Agent, a.out.Flags)
		}
	}
	return none
}
