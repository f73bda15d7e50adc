package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/vitals/vitals/cmd/internal/hosts"
	"github.com/vitals/vitals/cmd/internal/terminal"
	"github.com/vitals/vitals/internal/consent"
	"github.com/vitals/vitals/pipeline/trace/replay"
	"github.com/vitals/vitals/scoring/judge"
)

type liveReport struct {
	replay.Subject
	Model   string         `json:"model"`
	Runs    []*replay.Run  `json:"runs"`
	Summary replay.Summary `json:"summary"`
}

func (a *app) replayLive(ctx context.Context, name string, plan *replay.Plan, f replayFlags) error {
	if f.model != "" {
		if err := a.settings.Override("replay.model", "--model", f.model); err != nil {
			return usageError{err}
		}
	}
	live, err := plan.Live()
	if err != nil {
		return err
	}
	folder, file, err := a.replayOutput(name, f)
	if err != nil {
		return err
	}
	if err := a.prepareLive(ctx, live, f.repeat); err != nil {
		return err
	}
	disconnect, err := live.Connect(ctx, a.store)
	if err != nil {
		return err
	}
	defer disconnect()

	report := liveReport{Subject: plan.Subject(), Model: live.Model()}
	var failure error
	for failure == nil && len(report.Runs) < f.repeat {
		var run *replay.Run
		if run, failure = live.Run(ctx); run == nil {
			break
		}
		path := file
		if path == "" {
			path = filepath.Join(folder, run.Trace.Name())
		}
		if err := run.Trace.Write(path); err != nil {
			failure = errors.Join(failure, fmt.Errorf("write the new trace: %w", err))
		} else {
			run.File = path
		}
		report.Runs = append(report.Runs, run)
	}
	if len(report.Runs) == 0 {
		return failure
	}
	return errors.Join(failure, a.printLive(name, report, f)) // what was paid for is shown, however it ended
}

// replayOutput says where traces go: into a folder, or to one file. It finds
// a wrong place before anything is spent.
func (a *app) replayOutput(input string, f replayFlags) (folder, file string, err error) {
	info, statErr := os.Stat(f.output)
	source, _ := splitFileAndID(input)
	switch {
	case f.output == "":
		return filepath.Join(a.settings.TraceDir(), "replays"), "", nil
	case isSameFile(source, f.output):
		return "", "", usagef("--output is the recording itself; name another place")
	case f.repeat > 1, statErr == nil && info.IsDir(), os.IsPathSeparator(f.output[len(f.output)-1]):
		folder = f.output
	default:
		folder, file = filepath.Dir(f.output), f.output
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", "", usagef("--output: %w", err)
	}
	return folder, file, nil
}

// prepareLive says what the replay will cost, asks for consent if need be, and
// opens the store, which keeps the budget.
func (a *app) prepareLive(ctx context.Context, live *replay.Live, repeats int) error {
	need := a.settings.Need(consent.ReplayLive)
	calls, tokens := live.Estimate()
	a.warn("a live replay with %s at %s takes about %s and %s", live.Model(), need.Destination, terminal.Count(repeats*calls, "call"), terminal.Count(repeats*tokens, "token"))
	if err := a.askConsent(ctx, need); err != nil {
		return err
	}
	if err := live.Check(); err != nil {
		return err
	}
	if a.store == nil {
		if err := a.openStore(ctx); err != nil {
			return err
		}
	}
	spent, err := a.store.SpentToday(ctx)
	if err != nil {
		return err
	}
	limits := a.settings.Judge
	a.warn("left of today's budget, which the judge shares: %s and %s",
		terminal.Count(max(limits.DailyCalls-spent.Calls, 0), "call"), terminal.Count(max(limits.DailyTokens-spent.Tokens, 0), "token"))
	live.OnSend = func(step int, r *judge.Request) {
		a.warn("step %d: sending %s, about %s, %s", step, terminal.Count(r.Bytes, "byte"), terminal.Count(r.Tokens, "token"), terminal.Count(r.Redactions, "redaction"))
	}
	return nil
}

func (a *app) printLive(name string, report liveReport, f replayFlags) error {
	report.Summary = replay.Summarize(report.Runs)
	switch {
	case a.json:
		return a.printJSON(report)
	case f.repeat > 1:
		a.out.Repeats(report.Subject, report.Model, report.Runs, report.Summary)
	default:
		a.out.LiveRun(report.Subject, report.Model, report.Runs[0], f.full)
		if file := report.Runs[0].File; file != "" && name != "-" {
			a.out.Suggest("Compare", "diff "+hosts.Quote(name)+" "+hosts.Quote(file))
		}
	}
	return nil
}
