package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/vitals/vitals/cmd/internal/terminal"
	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/pipeline"
)

type judgeOptions struct {
	sample                 int
	filter                 store.Filter
	preview, force, queued bool
}

func newJudgeCommand(a *app) *cobra.Command {
	var o judgeOptions
	command := &cobra.Command{
		Use:   "judge [ID...]",
		Short: "Have a language model read sessions",
		Long: `Send redacted transcripts to the judge, and score the sessions with its verdict.
Set VITALS_JUDGE_BASE_URL, VITALS_JUDGE_MODEL and, if the endpoint needs one,
VITALS_JUDGE_API_KEY. Nothing is sent without consent.`,
		Example: `  vitals judge 6e18f465 --preview
  vitals judge 6e18f465
  vitals judge --sample 20 --since 7d`,
	}
	command.RunE = a.withSettings(func(ctx context.Context, names []string) error {
		switch isSample := command.Flags().Changed("sample"); {
		case isSample && o.sample < 1:
			return usagef("--sample needs a number from 1 up")
		case isSample == (len(names) > 0) && (isSample || !o.queued):
			return usagef("judge needs either sessions' ids or --sample N")
		case !isSample && !o.filter.IsZero():
			return usagef("filters such as --band choose where --sample N looks, and need it")
		case isSample && o.force:
			return usagef("--force needs ids: --sample picks among the sessions not yet judged")
		}
		return a.judge(ctx, names, o)
	})

	flags := command.Flags()
	flags.IntVar(&o.sample, "sample", 0, "pick `N` sessions, mostly doubtful ones")
	flags.BoolVar(&o.preview, "preview", false, "print the exact request, and send nothing")
	flags.BoolVar(&o.force, "force", false, "judge again what this model has judged")
	flags.BoolVar(&o.queued, "queued", false, "finish the runs that are due for a retry or held back")
	addFilterFlags(command, &o.filter)
	flags.SortFlags = false
	return command
}

func (a *app) judge(ctx context.Context, names []string, o judgeOptions) error {
	if err := a.openExistingStore(ctx); err != nil {
		return err
	}
	p, err := a.newPipeline()
	if err != nil {
		return err
	}
	defer p.Close()
	batch, unresolved := a.chooseBatch(ctx, p, names, o)
	switch {
	case len(batch.Keys) == 0 && unresolved != nil:
		return unresolved
	case len(batch.Keys) == 0 && o.sample > 0:
		a.warn("there is no scored session that this judge hasn't read")
		return nil
	case o.preview:
		return errors.Join(unresolved, a.preview(ctx, p, batch.Keys))
	}

	batch.Queued = o.queued
	if batch, err = p.WithBacklog(ctx, batch); err != nil {
		return err
	}
	if err := a.prepareBatch(ctx, p, batch); err != nil {
		return err
	}
	if err := p.CheckJudge(); err != nil && len(batch.Keys) == 0 {
		return err
	}
	judgements, err := p.Judge(ctx, batch)
	if err != nil {
		return err
	}
	if _, later := batch.Backlog(); o.queued && len(judgements) == 0 {
		a.warn("no queued run is due")
		a.warnOfRetries(later)
	}
	asked := slices.DeleteFunc(slices.Clone(judgements), func(j pipeline.Judgement) bool { return j.Unasked })
	if err := a.printJudged(ctx, asked); err != nil {
		return err
	}
	return errors.Join(unresolved, a.warnOfJudgements(ctx, judgements))
}

// chooseBatch goes on past an id that names no session, and then fails.
func (a *app) chooseBatch(ctx context.Context, p *pipeline.Pipeline, names []string, o judgeOptions) (batch pipeline.Batch, failure error) {
	if o.sample > 0 {
		return p.Sample(ctx, o.filter, o.sample)
	}
	batch.Force = o.force
	for _, name := range names {
		found, err := a.findSession(ctx, name)
		if err != nil {
			if failure = errReported; !errors.Is(err, errReported) {
				a.warn("%v", err)
			}
		} else if !slices.Contains(batch.Keys, found.Key) {
			batch.Keys = append(batch.Keys, found.Key)
		}
	}
	return batch, failure
}

func (a *app) preview(ctx context.Context, p *pipeline.Pipeline, keys []string) error {
	for _, key := range keys {
		request, body, err := p.Preview(ctx, key)
		if err != nil {
			return err
		}
		a.warn("would send to %s: %s", a.judgeHost(), terminal.Payload(request))
		fmt.Fprintf(a.stdout, "%s\n", terminal.CleanJSON(body))
	}
	return nil
}

func (a *app) printJudged(ctx context.Context, judgements []pipeline.Judgement) error {
	var keys []string
	for _, j := range judgements {
		if a.json || j.Run.Mode == scored.DeepSuccess {
			keys = append(keys, j.Key)
		}
	}
	sessions, err := a.store.SessionsByKey(ctx, keys)
	if err != nil || len(sessions) == 0 {
		return err
	}
	if !a.json && len(judgements) > 1 {
		a.out.Sessions(sessions)
		return nil
	}
	for i := range sessions {
		if err := a.printSession(ctx, &sessions[i], false); err != nil {
			return err
		}
	}
	return nil
}
