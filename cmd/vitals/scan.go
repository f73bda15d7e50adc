package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/vitals/vitals/cmd/internal/demo"
	"github.com/vitals/vitals/cmd/internal/selection"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/pipeline"
	"github.com/vitals/vitals/pipeline/formats"
)

func newScanCommand(a *app) *cobra.Command {
	var tags []string
	command := &cobra.Command{
		Use:   "scan [PATH...]",
		Short: "Store and score what is new, then report",
		Long: `Read, redact, store and score the sessions that are new or changed, then report
on the store. With no path, scan looks where each known agent writes its logs.`,
		Example: `  vitals scan
  vitals scan ./agent-logs run.jsonl.gz
  vitals scan --demo`,
		RunE: a.withSettings(func(ctx context.Context, paths []string) error { return a.scan(ctx, paths, tags) }),
	}
	command.Flags().Func("tag", "give these sessions a `TAG` to group and compare by", func(tag string) error {
		tags = append(tags, tag)
		return selection.CheckTag(tag)
	})
	return command
}

func (a *app) scan(ctx context.Context, paths, tags []string) error {
	in, err := a.scanInput(paths)
	if err != nil {
		return err
	}
	in.Tags = tags
	if err := a.openStore(ctx); err != nil {
		return err
	}
	p, err := a.newPipeline()
	if err != nil {
		return err
	}
	defer p.Close()
	report, err := p.Scan(ctx, in)
	if err != nil {
		return err
	}
	overview, err := a.store.Overview(ctx, store.Filter{})
	if err != nil {
		return err
	}

	failure := a.finishReading(report.Logs)
	a.warnOfForgotten(report.Forgotten)
	if report.Logs.Read+report.Logs.Unchanged+report.Logs.Failed == 0 || overview.Sessions+report.Subagents+report.Forgotten+report.Logs.Failed == 0 {
		a.sayNothingFound(in)
	}
	switch {
	case a.json:
		err = a.printJSON(struct {
			pipeline.ScanReport
			*store.Overview
		}{report, overview})
	case overview.Sessions+report.Subagents > 0:
		a.out.Scan(report, overview)
	}
	// After the report, so that nobody waits for a judge to see it.
	return cmp.Or(err, a.judgeIdle(ctx, p), failure)
}

func (a *app) scanInput(paths []string) (pipeline.Input, error) {
	in := a.input(paths)
	switch {
	case a.demo && len(paths) > 0:
		return in, usagef("scan --demo takes no path: the demo's store holds only scripted sessions")
	case a.demo:
		dir := filepath.Join(a.settings.DemoDir(), "logs")
		in.Paths = []string{dir}
		a.notices.Say("These sessions are scripted, and are kept apart from your own.\n")
		return in, demo.Write(dir, time.Now())
	case len(paths) == 0:
		in.Paths, in.Places = a.settings.Scan.Paths, formats.Places()
	}
	return in, nil
}

func (a *app) sayNothingFound(in pipeline.Input) {
	fmt.Fprintln(a.stderr, "Found no sessions. Looked in:")
	places := slices.Clone(in.Places)
	for _, path := range in.Paths {
		places = append(places, formats.Place{Path: path})
	}
	for _, place := range places {
		note := ""
		if _, err := os.Stat(place.Path); errors.Is(err, fs.ErrNotExist) && place.Path != "-" {
			note = " (absent)"
		}
		fmt.Fprintf(a.stderr, "  %s%s\n", a.printable(place.Path), note)
	}
	a.notices.Suggest("Name a file or a folder", "scan PATH")
	a.notices.Suggest("Or try scripted sessions", "scan --demo")
}
