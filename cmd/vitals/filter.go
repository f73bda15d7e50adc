package main

import (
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
