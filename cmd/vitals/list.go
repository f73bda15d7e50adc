package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/vitals/vitals/cmd/internal/selection"
	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/store"
)

const defaultListLimit = 20

func newListCommand(a *app) *cobra.Command {
	query := store.Query{Order: store.ByTime}
	command := &cobra.Command{
		Use:   "list",
		Short: "List stored sessions with their scores",
		Long: `List stored sessions, the newest first. The table shows 20 of them and --json
prints them all, unless --limit says otherwise.`,
		Example: `  vitals list --band red --since 7d
  vitals list --sort score --project shop
  vitals list --search "connection refused" --json`,
		Args: noArguments,
	}
	command.RunE = a.withSettings(func(ctx context.Context, _ []string) error {
		if query.Limit < 0 {
			return usagef("--limit can't be negative; 0 means all")
		}
		if !a.json && !command.Flags().Changed("limit") {
			query.Limit = defaultListLimit
		}
		return a.list(ctx, query)
	})

	addFilterFlags(command, &query.Filter)
	flags := command.Flags()
	flags.StringVar(&query.Search, "search", "", "only sessions whose transcript has this `TEXT`")
	flags.BoolVar(&query.Subagents, "subagents", false, "include subagents' sessions")
	flags.Func("sort", "`ORDER`: "+selection.Joined(store.Orders), func(order string) (err error) {
		query.Order, err = selection.OneOf("orders", store.Orders, order)
		return err
	})
	flags.BoolVar(&query.Reverse, "reverse", false, "the oldest, best or smallest first")
	flags.IntVarP(&query.Limit, "limit", "n", 0, "at most `N` sessions; 0 for all")
	flags.SortFlags = false
	completeFlag(command, "sort", store.Orders)
	return command
}

func (a *app) list(ctx context.Context, query store.Query) error {
	if err := a.openExistingStore(ctx); errors.Is(err, store.ErrNoStore) {
		a.warn("%v", err) // an empty list is a true answer
		return nil
	} else if err != nil {
		return err
	}
	if a.json {
		return a.store.List(ctx, query, func(page []scored.Session) error { return printEach(a, page) })
	}

	limit := query.Limit
	if limit > 0 {
		query.Limit++ // to learn whether there are more
	}
	sessions, err := a.store.Sessions(ctx, query)
	switch {
	case err != nil:
		return err
	case len(sessions) == 0:
		a.warn("%s", a.noMatch(ctx, query.Filter))
	case limit > 0 && len(sessions) > limit:
		a.out.Sessions(sessions[:limit])
		a.warn("there are more than these %d; --limit 0 shows all", limit)
	default:
		a.out.Sessions(sessions)
	}
	return nil
}

// printEach prints one JSON object a line.
func printEach[T any](a *app, values []T) error {
	for i := range values {
		if err := a.printJSON(&values[i]); err != nil {
			return err
		}
	}
	return nil
}
