package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vitals/vitals/cmd/internal/selection"
	"github.com/vitals/vitals/feedback"
	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/store"
)

func newFeedbackCommand(a *app) *cobra.Command {
	var answer feedback.Answer
	var revision string
	command := &cobra.Command{
		Use:   "feedback ID useful|not-useful|yes|no",
		Short: "Rate an analysis, or say how a session ended",
		Long: `useful and not-useful rate the analysis, or one finding with --signal. yes and
no say whether the session solved the problem. Rating again replaces your
earlier answer to that question.`,
		Example: `  vitals feedback 6e18f465 no
  vitals feedback 6e18f465 not-useful --signal repeated_call --note "polling"`,
		Args: needs("a session's id and one of "+selection.Joined(scored.Verbs()), 2, 2),
		RunE: a.withSettings(func(ctx context.Context, args []string) error {
			answer.Verb, answer.By = scored.Verb(strings.ToLower(args[1])), a.person(answer.By)
			return a.feedback(ctx, args[0], revision, answer)
		}),
	}
	flags := command.Flags()
	flags.StringVar(&answer.Signal, "signal", "", "rate only the finding of this `NAME`")
	flags.StringVar(&answer.Note, "note", "", "keep this `TEXT` with it, redacted")
	flags.StringVar(&revision, "revision", "", "refuse unless the session is still at `REVISION`")
	addByFlag(command, &answer.By)
	completeFlag(command, "signal", signalNames())
	return command
}

func addByFlag(command *cobra.Command, by *string) {
	command.Flags().StringVar(by, "by", "", "your `NAME`; default: feedback.name, or your login")
}

// person returns who gives a rating or makes a decision.
func (a *app) person(by string) string { return cmp.Or(by, a.settings.Person()) }

func (a *app) openDesk(ctx context.Context) (*feedback.Desk, error) {
	if err := a.openExistingStore(ctx); err != nil {
		return nil, err
	}
	return feedback.New(a.store, a.settings)
}

// asUsage makes an answer that can't be recorded a wrong command line.
func asUsage(err error) error {
	if errors.Is(err, feedback.ErrInvalid) {
		return usageError{err}
	}
	return err
}

func (a *app) feedback(ctx context.Context, name, revision string, answer feedback.Answer) error {
	if !slices.Contains(scored.Verbs(), answer.Verb) {
		return usagef("%q is no answer; the answers are %s", answer.Verb, selection.Joined(scored.Verbs()))
	}
	desk, err := a.openDesk(ctx)
	if err != nil {
		return err
	}
	shown, err := a.findSession(ctx, name)
	if err != nil {
		return err
	}
	if !strings.HasPrefix(shown.Revision, revision) {
		return fmt.Errorf("the session has changed since that revision; see \"vitals show %s%s\"", shown.Handle, a.out.Flags)
	}
	rating, err := desk.Rate(ctx, shown, answer)
	if err != nil {
		return asUsage(err)
	}
	if a.json {
		return a.printJSON(struct {
			SessionID string `json:"session_id"`
			scored.Rating
		}{shown.ID, rating})
	}
	a.out.Rated(shown, rating)
	return nil
}

func newAgreementCommand(a *app) *cobra.Command {
	var filter store.Filter
	command := &cobra.Command{
		Use:   "agreement",
		Short: "See how far the score, the judge and people agree",
		Long: `Compare three opinions on whether sessions went badly: the score's, the judge's
and people's. Also list the signals that people reject.`,
		Example: "  vitals agreement --since 4w",
		Args:    noArguments,
		RunE: a.withSettings(func(ctx context.Context, _ []string) error {
			desk, err := a.openDesk(ctx)
			if err != nil {
				return err
			}
			agreement, err := desk.Agreement(ctx, filter)
			if err != nil {
				return err
			}
			if a.json {
				return a.printJSON(agreement)
			}
			a.out.Agreement(agreement)
			return nil
		}),
	}
	addFilterFlags(command, &filter)
	return command
}
