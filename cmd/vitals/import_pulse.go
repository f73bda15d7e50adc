package main

import (
	"context"
	"fmt"

	"github.com/vitals/vitals/cmd/internal/pulse"
	"github.com/vitals/vitals/cmd/internal/terminal"
	"github.com/vitals/vitals/feedback"
)

func (a *app) importPulse(ctx context.Context, path, by string) error {
	ratings, err := pulse.ReadRatings(ctx, path)
	if err != nil {
		return err
	} else if len(ratings.All) == 0 {
		return fmt.Errorf("%s holds no ratings of Pulse's; for its sessions, run \"vitals scan\"", path)
	}
	if err := a.storeRatedSessions(ctx, ratings); err != nil {
		return err
	}
	desk, err := feedback.New(a.store, a.settings)
	if err != nil {
		return err
	}
	imported, err := desk.ImportPulse(ctx, ratings.All, by)
	if err != nil {
		return asUsage(err)
	}
	a.warnOfLabels(path, 0, imported.Unmatched, imported.Ambiguous)
	switch {
	case imported.Ratings+imported.Known == 0:
		return fmt.Errorf("no rating in %s is of a session that is still there", path)
	case a.json:
		return a.printJSON(imported)
	}

	a.out.Say("Recorded %s from Pulse.", terminal.Count(imported.Ratings, "rating"))
	if imported.Known > 0 {
		a.out.Say("Left out %d that you have given already.", imported.Known)
	}
	if imported.Earlier > 0 {
		a.out.Say("For %d of them the session went on afterwards; those are shown, and teach nothing.", imported.Earlier)
	}
	if imported.Ratings > imported.Earlier {
		a.out.Suggest("See how the score agrees with them", "agreement")
	}
	return nil
}

// storeRatedSessions reads the sessions from the files that hold their ratings.
func (a *app) storeRatedSessions(ctx context.Context, ratings *pulse.Ratings) error {
	if err := a.openStore(ctx); err != nil {
		return err
	}
	p, err := a.newPipeline()
	if err != nil {
		return err
	}
	defer p.Close()
	if ratings.Database == "" {
		_, err := p.Scan(ctx, a.input(ratings.Logs))
		a.progress.Clear()
		return err
	}
	stored := map[string]bool{}
	for _, rating := range ratings.All {
		if id := rating.SessionID; !stored[id] {
			if _, err := p.ScanHermesSession(ctx, ratings.Database, id); err != nil {
				return err
			}
			stored[id] = true
		}
	}
	return nil
}
