package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/vitals/vitals/pipeline/trace"
)

func newDiffCommand(a *app) *cobra.Command {
	var all, exitCode bool
	command := &cobra.Command{
		Use:   "diff A B",
		Short: "Show where two sessions part, and what changed",
		Long: `Align two sessions, and show the first divergence, the calls that changed and
the change in findings. Each is a stored session's id, a trace or a log.`,
		Example: `  vitals diff 6e18f465 b07a91c2
  vitals diff before.trace.jsonl after.trace.jsonl --all`,
		Args: needs("two sessions' ids or files", 2, 2),
		RunE: a.withSettings(func(ctx context.Context, names []string) error { return a.diff(ctx, names, all, exitCode) }),
	}
	command.Flags().BoolVar(&all, "all", false, "list every change, of messages too")
	command.Flags().BoolVar(&exitCode, "exit-code", false, "exit 1 if their events differ")
	return command
}

func (a *app) diff(ctx context.Context, names []string, all, exitCode bool) error {
	if names[0] == "-" && names[1] == "-" {
		return usagef("only one of the two can be standard input")
	}
	var traces [2]*trace.Trace
	for i, name := range names {
		var err error
		if traces[i], err = a.openTrace(ctx, name); err != nil {
			return err
		}
	}
	difference := trace.Diff(traces[0], traces[1])
	if !a.json {
		a.out.Difference(a.printable(names[0]), a.printable(names[1]), difference, all)
	} else if err := a.printJSON(difference); err != nil {
		return err
	}
	if exitCode && !difference.Identical {
		return errReported
	}
	return nil
}
