package main

import (
	"context"
	"path/filepath"
	"time"

	"github.com/vitals/vitals/cmd/internal/demo"
)

// fillDemo stores the scripted sessions of "scan --demo" and of a team, which
// has ratings, verdicts and a proposal. It uses a pipeline of its own.
func (a *app) fillDemo(ctx context.Context) error {
	in, err := a.scanInput(nil)
	if err != nil {
		return err
	}
	a.settings.Prices = demo.Prices()
	teamDir := filepath.Join(a.settings.DemoDir(), "team-logs")
	if err := demo.WriteTeam(teamDir, time.Now()); err != nil {
		return err
	}
	in.Paths = append(in.Paths, teamDir)
	p, err := a.newPipeline()
	if err != nil {
		return err
	}
	defer p.Close()
	defer a.progress.Clear()
	if _, err := p.Scan(ctx, in); err != nil {
		return err
	}
	return demo.Review(ctx, a.store, a.settings)
}
