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
	"github.com/vitals/vitals/cmd/internal/gcpace"
	"github.com/vitals/vitals/cmd/internal/remote"
	"github.com/vitals/vitals/cmd/internal/selection"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/pipeline"
	"github.com/vitals/vitals/pipeline/formats"
)

type scanOptions struct {
	tags         []string
	to           *string
	watch, again bool
}

func newScanCommand(a *app) *cobra.Command {
	var options scanOptions
	command := &cobra.Command{
		Use:   "scan [PATH...]",
		Short: "Store and score what is new, then report",
		Long: `Read, redact, store and score the sessions that are new or changed, then report
on the store. With no path, scan looks where each known agent writes its logs.`,
		Example: `  vitals scan
  vitals scan ./agent-logs run.jsonl.gz
  vitals scan --watch --to https://vitals.example
  vitals scan --demo`,
		RunE: a.withSettings(func(ctx context.Context, paths []string) error { return a.runScan(ctx, paths, options) }),
	}
	flags := command.Flags()
	flags.Func("tag", "give these sessions a `TAG` to group and compare by", func(tag string) error {
		options.tags = append(options.tags, tag)
		return selection.CheckTag(tag)
	})
	flags.BoolVar(&options.watch, "watch", false, "keep following the logs")
	flags.Func("to", "redact here, and send to the server at `URL` to be stored", func(url string) error {
		options.to = &url
		return nil
	})
	flags.BoolVar(&options.again, "again", false, "with --to, also send what was sent before")
	return command
}

func (a *app) runScan(ctx context.Context, paths []string, options scanOptions) (err error) {
	gcpace.Start()
	var server *remote.Server
	if options.to != nil {
		server, err = a.connectTo(ctx, *options.to)
	} else if options.again {
		err = usagef("--again goes with --to")
	}
	if err != nil {
		return err
	}
	in, err := a.scanInput(paths)
	if err != nil {
		return err
	}
	in.Tags = options.tags
	if err := a.openStore(ctx); err != nil {
		return err
	}
	p, err := a.newPipeline()
	if err != nil {
		return err
	}
	defer p.Close()

	first, later := func() error { return a.scan(ctx, p, in) }, a.follower(ctx, p, in)
	if server != nil {
		first, later = func() error { return a.push(ctx, p, in, server, options.again) }, func() error { return a.push(ctx, p, in, server, false) }
	}
	if options.watch {
		return a.watch(ctx, p, in, first, later)
	}
	return first()
}

func (a *app) scan(ctx context.Context, p *pipeline.Pipeline, in pipeline.Input) error {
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
	return cmp.Or(err, a.judgeIdle(ctx, p), a.traceIdle(ctx, p), failure)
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
