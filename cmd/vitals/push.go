package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/vitals/vitals/cmd/internal/remote"
	"github.com/vitals/vitals/cmd/internal/terminal"
	"github.com/vitals/vitals/internal/consent"
	"github.com/vitals/vitals/pipeline"
)

// connectTo gets the consent before any log is read.
func (a *app) connectTo(ctx context.Context, address string) (*remote.Server, error) {
	server, err := remote.New(a.settings, address)
	switch {
	case err != nil:
		return nil, usagef("--to %v", err)
	case a.settings.Token == "":
		return nil, usagef("--to needs a token in VITALS_TOKEN; on the server, \"vitals tokens create NAME --role ingest\" makes one")
	}
	if err := a.askConsent(ctx, server.Need); err != nil {
		return nil, err
	}
	return server, consent.Check(a.settings.Root, server.Need)
}

func (a *app) push(ctx context.Context, p *pipeline.Pipeline, in pipeline.Input, to *remote.Server, again bool) error {
	report, err := p.Push(ctx, in, to, again)
	if err != nil {
		a.progress.Clear()
		return fmt.Errorf("%w\n%s arrived; the next scan sends the rest", err, terminal.Count(report.Sent, "session"))
	}
	failure := a.finishReading(report.Logs)
	if a.warnOfForgotten(report.Forgotten); report.Refused > 0 {
		failure = errReported
	}
	switch {
	case a.said != nil && report.Sent == 0: // a watch is quiet
	case a.json:
		err = a.printJSON(report)
	case report.Logs.Read+report.Logs.Unchanged+report.Logs.Failed == 0:
		a.sayNothingFound(in)
	default:
		a.out.Pushed(report, to.URL())
	}
	return cmp.Or(err, failure)
}
