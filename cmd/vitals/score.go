package main

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/vitals/vitals/cmd/internal/gcpace"
	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/pipeline"
	"github.com/vitals/vitals/pipeline/trace"
	"github.com/vitals/vitals/scoring/session"
)

func newScoreCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "score PATH...",
		Short: "Score logs without storing anything",
		Long: `Read, redact and score files, folders or standard input (-). Nothing is stored.
One session is shown in full, and several as a table. A trace is scored with
its own weights and verdict.`,
		Example: `  vitals score ~/.claude/projects/my-project
  my-agent --dump-messages | vitals score --json -`,
		Args: needs(`a file, a folder or "-"`, 1, -1),
		RunE: a.withSettings(a.score),
	}
}

func (a *app) score(ctx context.Context, paths []string) error {
	gcpace.Start()
	weights := a.weights(ctx)
	var sessions []scored.Session
	var transcript atomic.Pointer[session.Session] // kept in case it is the only one
	found := 0
	in := a.input(paths)
	if a.json && a.out.IsTerminal() { // the bar would run into the lines
		in.OnProgress = nil
	}

	logs, err := pipeline.ReadScored(ctx, a.settings, in, weights,
		func(part trace.Part) scored.Session {
			transcript.Store(part.Session.Content())
			s := scored.New(part.Session, part.Score)
			if part.Verdict != nil {
				s.Mode = scored.DeepSuccess
			}
			return s
		},
		func(s scored.Session) error {
			if found++; a.json {
				return a.printJSON(s)
			}
			sessions = append(sessions, s)
			return nil
		})
	if err != nil {
		return err
	}

	a.progress.Clear()
	switch {
	case found == 0 && logs.Failed == 0:
		a.warn("found no sessions")
	case len(sessions) == 1:
		a.out.Session(&scored.Detail{Session: sessions[0]}, transcript.Load())
	case len(sessions) > 1:
		scored.SetHandles(sessions)
		slices.SortStableFunc(sessions, func(a, b scored.Session) int { return cmp.Compare(rankOf(a), rankOf(b)) })
		a.out.Sessions(sessions)
	}
	return a.finishReading(logs)
}

// rankOf puts the worst last, next to the prompt, and the unscored first.
func rankOf(s scored.Session) float64 { return -*cmp.Or(s.Score, new(101.0)) }
