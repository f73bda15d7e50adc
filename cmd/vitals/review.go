package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/vitals/vitals/cmd/internal/terminal"
	"github.com/vitals/vitals/feedback"
	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/store"
)

var verbOfKey = map[byte]scored.Verb{'y': scored.Yes, 'n': scored.No, 'u': scored.Useful, 'x': scored.NotUseful}

func newReviewCommand(a *app) *cobra.Command {
	var filter store.Filter
	var limit int
	var by string
	command := &cobra.Command{
		Use:   "review",
		Short: "Rate the sessions that would teach most",
		Long: `Walk through the unrated sessions whose rating would teach the score most, with
one key each. With --json, list them and ask nothing.`,
		Example: "  vitals review\n  vitals review --limit 5 --project shop",
		Args:    noArguments,
		RunE: a.withSettings(func(ctx context.Context, _ []string) error {
			if limit < 1 {
				return usagef("--limit needs a number from 1 up")
			}
			return a.review(ctx, filter, limit, a.person(by))
		}),
	}
	addFilterFlags(command, &filter)
	command.Flags().IntVarP(&limit, "limit", "n", 20, "at most `N` sessions")
	addByFlag(command, &by)
	return command
}

func (a *app) review(ctx context.Context, filter store.Filter, limit int, by string) error {
	desk, err := a.openDesk(ctx)
	if err != nil {
		return err
	}
	sessions, err := desk.ToReview(ctx, filter, limit)
	switch {
	case err != nil:
		return err
	case a.json:
		return printEach(a, sessions)
	case len(sessions) == 0:
		a.warn("no scored session is waiting for a rating")
		return nil
	}

	rated := 0
	for i := range sessions {
		shown := &sessions[i]
		key, err := a.askAbout(ctx, shown, i+1, len(sessions))
		if err != nil {
			return err
		}
		if key == terminal.QuitKey {
			break
		}
		if verb, isAnswer := verbOfKey[key]; isAnswer {
			rating, err := desk.Rate(ctx, shown, feedback.Answer{Verb: verb, By: by})
			if err != nil {
				return asUsage(err)
			}
			a.out.Rated(shown, rating)
			rated++
		}
		fmt.Fprintln(a.stdout)
	}
	if a.out.Say("Rated %s.", terminal.Count(rated, "session")); rated > 0 {
		a.out.Suggest("See what the ratings teach", "proposals create")
	}
	return nil
}

// askAbout shows a session, and returns the key that answers or passes over it.
func (a *app) askAbout(ctx context.Context, shown *scored.Session, number, of int) (byte, error) {
	transcript, err := a.store.Transcript(ctx, shown.Key)
	if err != nil {
		return 0, err
	}
	a.out.Session(&scored.Detail{Session: *shown}, transcript.Content())
	for {
		a.out.ReviewPrompt(number, of)
		if err := a.stdout.Flush(); err != nil {
			return 0, err
		}
		key, err := terminal.ReadKey(ctx, a.stdin, "ynuxts")
		if err != nil || key != 't' {
			return key, err
		}
		a.out.Transcript(transcript.Content(), shown.Findings)
	}
}
