package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/scoring/session"
)

func newShowCommand(a *app) *cobra.Command {
	var withTranscript bool
	command := &cobra.Command{
		Use:   "show ID",
		Short: "Show one session's findings with their evidence",
		Long:  "Show one stored session. ID is the agent's own id, or enough of its start.",
		Example: `  vitals show 6e18f465
  vitals show 6e18f465 --transcript | less`,
		Args: needs("one session's id", 1, 1),
		RunE: a.withSettings(func(ctx context.Context, args []string) error { return a.show(ctx, args[0], withTranscript) }),
	}
	command.Flags().BoolVar(&withTranscript, "transcript", false, "also print the whole redacted timeline")
	return command
}

func (a *app) show(ctx context.Context, name string, withTranscript bool) error {
	if err := a.openExistingStore(ctx); err != nil {
		return err
	}
	found, err := a.findSession(ctx, name)
	if err != nil {
		return err
	}
	return a.printSession(ctx, found, withTranscript)
}

func (a *app) printSession(ctx context.Context, found *scored.Session, withTranscript bool) error {
	detail, err := a.store.Detail(ctx, found)
	if err != nil {
		return err
	}
	if a.json && !withTranscript {
		return a.printJSON(detail)
	}
	transcript, err := a.store.Transcript(ctx, found.Key)
	if err != nil {
		return err
	}
	if a.json {
		return a.printJSON(struct {
			*scored.Detail
			Events []session.Event `json:"events"`
		}{detail, transcript.Content().Events})
	}

	a.out.Session(detail, transcript.Content())
	if withTranscript {
		a.out.Transcript(transcript.Content(), detail.Findings)
		return nil
	}
	fmt.Fprintln(a.stdout)
	a.out.Suggest("Read it all", "show "+detail.Handle+" --transcript")
	a.out.Suggest("Rate this analysis", "feedback "+detail.Handle+" useful|not-useful")
	return nil
}

// findSession resolves an ID argument, and lists the candidates of an ambiguous one.
func (a *app) findSession(ctx context.Context, name string) (*scored.Session, error) {
	found, err := a.store.Find(ctx, name)
	if ambiguous, ok := errors.AsType[*store.AmbiguousError](err); ok {
		a.warn("%v; name one of these:", err)
		a.notices.Sessions(ambiguous.Candidates)
		return nil, errReported
	}
	if errors.Is(err, store.ErrNotFound) {
		if _, err := os.Stat(name); err == nil {
			return nil, fmt.Errorf("%s is a path, and no session's id; \"vitals score\" shows a log, and \"vitals scan\" stores it", name)
		}
		return nil, fmt.Errorf("no session has the id %q; \"vitals list%s\" shows the stored ones", name, a.out.Flags)
	}
	return found, err
}
