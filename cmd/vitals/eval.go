package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vitals/vitals/cmd/internal/terminal"
	"github.com/vitals/vitals/internal/accuracy"
	"github.com/vitals/vitals/internal/labels"
	"github.com/vitals/vitals/pipeline"
	"github.com/vitals/vitals/scoring"
)

func newEvalCommand(a *app) *cobra.Command {
	var labelsPath string
	command := &cobra.Command{
		Use:   "eval --labels FILE PATH...",
		Short: "Measure the score against known outcomes",
		Long: `Score the logs, and compare the scores with outcomes that you know. Nothing is
stored.

The labels file is a table with the columns "id" and "outcome" (1/0, yes/no,
pass/fail or true/false). With a "stratum" column, sessions are compared only
within their stratum.`,
		Example: "  vitals eval --labels outcomes.csv ./runs",
		Args:    needs("the logs: a file, a folder or \"-\"", 1, -1),
		RunE:    a.withSettings(func(ctx context.Context, paths []string) error { return a.eval(ctx, labelsPath, paths) }),
	}
	command.Flags().StringVar(&labelsPath, "labels", "", "the `FILE` of known outcomes")
	_ = command.MarkFlagRequired("labels") // fails only for a flag that doesn't exist
	return command
}

func (a *app) eval(ctx context.Context, labelsPath string, paths []string) error {
	table, err := labels.ReadFile(labelsPath)
	if err != nil {
		return err
	}
	var samples []accuracy.Sample
	logs, err := pipeline.Read(ctx, a.settings, a.input(paths), accuracy.NewSample, func(sample accuracy.Sample) error {
		samples = append(samples, sample)
		return nil
	})
	if err != nil {
		return err
	}
	failure := a.finishReading(logs)

	matched := accuracy.Match(table.Labels, samples)
	for _, ids := range [][]string{matched.Unmatched, matched.Ambiguous} {
		for i, id := range ids {
			ids[i] = a.printable(id)
		}
	}
	a.warnOfLabels(labelsPath, table.Unlabelled, matched.Unmatched, matched.Ambiguous)
	if len(matched.Samples) == 0 {
		return fmt.Errorf("no id in %s matches any of the %s read; \"vitals score PATH\" shows their ids",
			labelsPath, terminal.Count(len(samples), "session"))
	}
	report, err := accuracy.Measure(matched.Samples, a.settings.Adjust(scoring.DefaultWeights()))
	if err != nil {
		return err
	}
	if a.json {
		return errors.Join(failure, a.printJSON(struct {
			*accuracy.Report
			accuracy.Matched
		}{report, matched}))
	}
	a.out.Accuracy(report)
	return failure
}

func (a *app) warnOfLabels(path string, unlabelled int, unmatched, ambiguous []string) {
	const maxNamed = 10
	warnOf := func(ids []string, problem string) {
		if len(ids) == 0 {
			return
		}
		named := strings.Join(ids[:min(len(ids), maxNamed)], ", ")
		if len(ids) > maxNamed {
			named += ", …"
		}
		a.warn("%s: left out %s that matched %s: %s", path, terminal.Count(len(ids), "id"), problem, named)
	}
	warnOf(unmatched, "no session")
	warnOf(ambiguous, "several sessions")
	if unlabelled > 0 {
		a.warn("%s: left out %s with no outcome", path, terminal.Count(unlabelled, "row"))
	}
}
