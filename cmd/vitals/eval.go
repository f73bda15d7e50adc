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
	"github.com/vitals/vitals/scoring/redact"
)

type evalOptions struct {
	labels string
	deep   bool
	sample int
}

func newEvalCommand(a *app) *cobra.Command {
	var o evalOptions
	command := &cobra.Command{
		Use:   "eval --labels FILE PATH...",
		Short: "Measure the score against known outcomes",
		Long: `Score the logs, and compare the scores with outcomes that you know. Nothing is
stored.

The labels file is a table with the columns "id" and "outcome" (1/0, yes/no,
pass/fail or true/false). With a "stratum" column, sessions are compared only
within their stratum.`,
		Example: "  vitals eval --labels outcomes.csv ./runs\n  vitals eval --labels outcomes.csv ./runs --deep --sample 50",
		Args:    needs("the logs: a file, a folder or \"-\"", 1, -1),
		RunE:    a.withSettings(func(ctx context.Context, paths []string) error { return a.eval(ctx, o, paths) }),
	}
	command.Flags().StringVar(&o.labels, "labels", "", "the `FILE` of known outcomes")
	command.Flags().BoolVar(&o.deep, "deep", false, "also measure the judge, which sends the sessions to it")
	command.Flags().IntVar(&o.sample, "sample", 0, "with --deep, judge only `N` sessions, the same each time")
	return command
}

func (a *app) eval(ctx context.Context, o evalOptions, paths []string) error {
	if o.labels == "" {
		return usagef(`eval needs --labels FILE, a table with the columns "id" and "outcome"`)
	}
	if o.sample < 0 || o.sample > 0 && !o.deep {
		return usagef("--sample needs --deep, and a number from 1 up")
	}
	table, err := labels.ReadFile(o.labels)
	if err != nil {
		return err
	}
	var samples []accuracy.Sample
	newSample := func(s *redact.Session) accuracy.Sample {
		sample := accuracy.NewSample(s)
		if o.deep {
			sample.Session = s
		}
		return sample
	}
	logs, err := pipeline.Read(ctx, a.settings, a.input(paths), newSample, func(sample accuracy.Sample) error {
		samples = append(samples, sample)
		return nil
	})
	if err != nil {
		return err
	}
	failure := a.finishReading(logs)

	matched := accuracy.Match(table.Labels, samples)
	a.warnOfLabels(o.labels, table.Unlabelled, matched.Unmatched, matched.Ambiguous)
	if len(matched.Samples) == 0 {
		return fmt.Errorf("no id in %s matches any of the %s read; \"vitals score PATH\" shows their ids",
			o.labels, terminal.Count(len(samples), "session"))
	}
	weights := a.weights(ctx)
	report, err := accuracy.Measure(matched.Samples, weights)
	if err != nil {
		return err
	}
	var judged *accuracy.JudgeReport
	if o.deep {
		if judged, err = a.evalJudge(ctx, matched.Samples, o.sample, weights); err != nil {
			return err
		}
		if judged.Valid == 0 {
			failure = errReported
		}
	}

	if a.json {
		return errors.Join(failure, a.printJSON(struct {
			*accuracy.Report
			accuracy.Matched
			Judge *accuracy.JudgeReport `json:"judge,omitzero"`
		}{report, matched, judged}))
	}
	if a.out.Accuracy(report); judged != nil {
		a.out.JudgeAccuracy(judged)
	}
	return failure
}

// warnOfLabels redacts the ids in place, as they are printed with --json too.
func (a *app) warnOfLabels(path string, unlabelled int, unmatched, ambiguous []string) {
	const maxNamed = 10
	warnOf := func(ids []string, problem string) {
		if len(ids) == 0 {
			return
		}
		for i, id := range ids {
			ids[i] = a.printable(id)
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
