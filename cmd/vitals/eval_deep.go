package main

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/vitals/vitals/cmd/internal/terminal"
	"github.com/vitals/vitals/internal/accuracy"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/redact"
)

// evalJudge has the judge read n of the samples, or all for 0. They are the same
// on every run, so that two judges can be compared.
func (a *app) evalJudge(ctx context.Context, samples []accuracy.Sample, n int, w scoring.Weights) (*accuracy.JudgeReport, error) {
	if n > 0 && n < len(samples) {
		samples = slices.Clone(samples)
		rand.New(rand.NewPCG(1, 1)).Shuffle(len(samples), func(i, j int) { samples[i], samples[j] = samples[j], samples[i] })
		samples = samples[:n]
	}
	sessions := make([]*redact.Session, len(samples))
	for i := range samples {
		sessions[i] = samples[i].Session
	}

	if err := a.openStore(ctx); err != nil { // for the budget
		return nil, err
	}
	p, err := a.newPipeline()
	if err != nil {
		return nil, err
	}
	defer p.Close()
	tokens, err := p.EstimateUnstored(sessions)
	if err == nil {
		err = errors.Join(a.announceBatch(ctx, len(sessions), tokens), p.CheckJudge())
	}
	if err != nil {
		return nil, err
	}

	runs, err := p.JudgeUnstored(ctx, sessions)
	if err != nil {
		return nil, err
	}
	report := accuracy.MeasureJudge(samples, runs, w)
	named := map[string]bool{}
	for _, run := range runs {
		if run.Cause != nil && !named[run.Reason] {
			named[run.Reason] = true
			a.warn("%s got no verdict, such as: %s", terminal.Count(report.Causes[run.Reason], "session"), *run.Cause)
		}
	}
	return report, nil
}
