package main

import (
	"context"
	"errors"
	"math"
	"os"

	"github.com/spf13/cobra"

	"github.com/vitals/vitals/cmd/internal/terminal"
	"github.com/vitals/vitals/pipeline/trends"
)

const aboutSides = `A side is a file, a folder, or a filter on the store such as model=NAME or
tag=v2,since=7d. Both are scored by the rules alone, with the same weights.`

type compareOptions struct {
	baseline, candidate string
	markdown            string
	// tolerance is nil unless the comparison is a gate.
	tolerance *float64
}

func newCompareCommand(a *app) *cobra.Command {
	return withSides(a, &compareOptions{}, &cobra.Command{
		Use:   "compare --baseline X --candidate Y",
		Short: "Compare two sets of sessions",
		Long:  "Show the difference of two mean scores, and the signals that moved.\n\n" + aboutSides,
		Example: `  vitals compare --baseline runs/main --candidate runs/branch
  vitals compare --baseline until=7d --candidate since=7d`,
	})
}

func newGateCommand(a *app) *cobra.Command {
	o := &compareOptions{}
	command := withSides(a, o, &cobra.Command{
		Use:   "gate --baseline X --candidate Y",
		Short: "Fail a build whose sessions got worse",
		Long: `Exit 1 if the data show a drop beyond the tolerance, 0 if they rule one out,
and 3 if they can't tell.

` + aboutSides,
		Example: "  vitals gate --baseline runs/main --candidate runs/branch --markdown gate.md",
	})
	o.tolerance = command.Flags().Float64("tolerance", trends.DefaultTolerance, "a drop of up to `POINTS` is none")
	return command
}

func withSides(a *app, o *compareOptions, command *cobra.Command) *cobra.Command {
	command.Args = noArguments
	command.RunE = a.withSettings(func(ctx context.Context, _ []string) error { return a.compare(ctx, *o) })
	flags := command.Flags()
	flags.StringVar(&o.baseline, "baseline", "", "the sessions from before: a path or a filter, `X`")
	flags.StringVar(&o.candidate, "candidate", "", "the sessions from after: a path or a filter, `Y`")
	flags.StringVar(&o.markdown, "markdown", "", "also write Markdown to `FILE`; - prints only that")
	return command
}

func (a *app) compare(ctx context.Context, o compareOptions) error {
	switch {
	case o.baseline == "" || o.candidate == "":
		return usagef("give both --baseline and --candidate, each a path or a filter such as model=NAME")
	case o.baseline == "-" && o.candidate == "-":
		return usagef("only one side can be standard input")
	case o.markdown == "-" && a.json:
		return usagef("--json and --markdown - both want standard output; give --markdown a file")
	case o.tolerance != nil && (math.IsNaN(*o.tolerance) || *o.tolerance < 0 || *o.tolerance >= 100):
		return usagef("--tolerance needs a number of points from 0 to under 100")
	}
	weights := a.weights(ctx)
	baseline, err := a.side(ctx, o.baseline, weights)
	if err != nil {
		return err
	}
	candidate, err := a.side(ctx, o.candidate, weights)
	if err != nil {
		return err
	}

	comparison := trends.Compare(baseline, candidate)
	if comparison.Shared > 0 {
		a.warn("both sides have %s in common, which can hide a difference", terminal.Count(comparison.Shared, "session"))
	}
	var gate *trends.Gate
	if o.tolerance != nil {
		gate = new(comparison.Gate(*o.tolerance))
	}
	switch err := a.printComparison(comparison, gate, o.markdown); {
	case err != nil:
		return err
	case gate == nil && comparison.Difference == nil:
		return errors.New("a side has no scored session, so there is nothing to compare")
	case gate == nil || gate.Result == trends.Pass:
		return nil
	case gate.Result == trends.Undecided:
		return errUndecided
	}
	return errReported
}

func (a *app) printComparison(c *trends.Comparison, gate *trends.Gate, markdownPath string) (err error) {
	markdown := terminal.ComparisonMarkdown(c, gate)
	switch {
	case markdownPath == "-":
		_, err = a.stdout.WriteString(markdown)
		return err
	case a.json:
		err = a.printJSON(struct {
			*trends.Gate
			*trends.Comparison
		}{gate, c})
	default:
		a.out.Comparison(c, gate)
	}
	if err != nil || markdownPath == "" {
		return err
	}
	// In place, since a CI system may be holding the file that it named.
	return os.WriteFile(markdownPath, []byte(markdown), 0o600)
}
