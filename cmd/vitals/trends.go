package main

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/vitals/vitals/cmd/internal/selection"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/pipeline/trends"
)

const defaultTrendLimit = 30

func newTrendsCommand(a *app) *cobra.Command {
	query := trends.Query{By: trends.ByDay, Zone: time.Local}
	var limit int
	var whole bool
	command := &cobra.Command{
		Use:   "trends",
		Short: "Show health over time, or by model, project or tool",
		Long: `Sum up the stored sessions by day or week in your time zone, or rank them by a
field. The table shows 30 rows and --json prints all, unless --limit says so.`,
		Example: "  vitals trends --by week\n  vitals trends --by model --since 4w",
		Args:    noArguments,
	}
	command.RunE = a.withSettings(func(ctx context.Context, _ []string) error {
		if limit < 0 {
			return usagef("--limit can't be negative; 0 means all")
		}
		if !a.json && !command.Flags().Changed("limit") {
			limit = defaultTrendLimit
		}
		query.Prices = a.settings.Prices
		return a.trends(ctx, query, limit, whole)
	})

	choices := selection.Groupings()
	command.Flags().Func("by", "`ROWS`: "+selection.Joined(choices), func(by string) (err error) {
		query.By, err = selection.OneOf("choices", choices, by)
		return err
	})
	command.Flags().IntVarP(&limit, "limit", "n", 0, "at most `N` rows, the newest or the worst; 0 for all")
	command.Flags().BoolVar(&whole, "whole", false, "with --json, one object that also has the totals")
	addFilterFlags(command, &query.Filter)
	completeFlag(command, "by", choices)
	return command
}

func (a *app) trends(ctx context.Context, query trends.Query, limit int, whole bool) error {
	if err := a.openExistingStore(ctx); err != nil {
		return err
	}
	trend, err := trends.Over(ctx, a.store, query)
	if err != nil {
		return err
	}
	all := len(trend.Rows)
	switch {
	case all == 0 && query.By == string(store.ByTag):
		a.warn("no session matches and has a tag; \"vitals scan --tag NAME PATH\" gives them one")
		return nil
	case all == 0 && query.By == string(store.BySkill):
		a.warn("no session matches and loaded a skill")
		return nil
	case all == 0:
		a.warn("%s", a.noMatch(ctx, query.Filter))
		return nil
	case limit > 0 && all > limit:
		trend.Rows = trend.Rows[all-limit:]
	}

	if a.json && whole {
		return a.printJSON(trend)
	} else if a.json {
		return printEach(a, trend.Rows)
	}
	if a.out.Trend(trend); len(trend.Rows) < all {
		a.warn("these are the last %d of %d rows; --limit 0 shows all", len(trend.Rows), all)
	}
	return nil
}

func newProblemsCommand(a *app) *cobra.Command {
	var filter store.Filter
	var limit int
	command := &cobra.Command{
		Use:   "problems",
		Short: "Show the failures that recur, the costliest first",
		Long: `Group the findings of two sessions or more by signal, tool and error, and rank
them by the points and tokens that they cost.`,
		Example: "  vitals problems\n  vitals problems --since 2w --project shop --json",
		Args:    noArguments,
		RunE:    a.withSettings(func(ctx context.Context, _ []string) error { return a.problems(ctx, filter, limit) }),
	}
	addFilterFlags(command, &filter)
	command.Flags().IntVarP(&limit, "limit", "n", 10, "at most `N` problems; 0 for all")
	return command
}

func (a *app) problems(ctx context.Context, filter store.Filter, limit int) error {
	if limit < 0 {
		return usagef("--limit can't be negative; 0 means all")
	}
	if err := a.openExistingStore(ctx); err != nil {
		return err
	}
	problems, err := trends.Problems(ctx, a.store, filter, time.Now(), limit)
	switch {
	case err != nil:
		return err
	case a.json:
		return printEach(a, problems)
	case len(problems) == 0:
		a.warn("no problem shows in two or more of these sessions")
	default:
		a.out.Problems(problems)
	}
	return nil
}
