package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/vitals/vitals/cmd/internal/terminal"
	"github.com/vitals/vitals/internal/consent"
	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/pipeline"
	"github.com/vitals/vitals/scoring/judge"
)

// This file has the notices of judge, eval --deep and a scan with judge.auto.

func (a *app) newPipeline() (*pipeline.Pipeline, error) {
	p, err := pipeline.New(a.store, a.settings)
	if err == nil {
		p.OnSend(func(sessionID string, r *judge.Request) {
			if a.lasting {
				a.logger().Info("sending to the judge", "session", sessionID, "host", a.judgeHost(), "payload", terminal.Payload(r))
				return
			}
			a.warn("sending %s to %s: %s", sessionID, a.judgeHost(), terminal.Payload(r))
		})
	}
	return p, err
}

func (a *app) judgeHost() string {
	return cmp.Or(a.settings.Need(consent.JudgeSend).Destination, "the judge, once one is set")
}

// prepareBatch says what a batch will cost, and asks for consent if need be.
func (a *app) prepareBatch(ctx context.Context, p *pipeline.Pipeline, batch pipeline.Batch) error {
	sessions, tokens, err := p.Estimate(ctx, batch)
	if err != nil || sessions == 0 {
		return err
	}
	if due, _ := batch.Backlog(); due > 0 && len(batch.Keys) > 0 {
		a.warn("the queue holds %s from other commands, which this one works too", terminal.Count(due, "session"))
	} else if len(batch.Keys) == 1 && p.CheckJudge() == nil {
		return nil // the notice before the call says it all
	}
	return a.announceBatch(ctx, sessions, tokens)
}

func (a *app) announceBatch(ctx context.Context, sessions, tokens int) error {
	c := a.settings.Judge
	if c.BaseURL == "" || c.Model == "" {
		return nil
	}
	spent, err := a.store.SpentToday(ctx)
	if err != nil {
		return err
	}
	a.warn("%s to judge, about %s; left for today: %s and %s", terminal.Count(sessions, "session"), terminal.Count(tokens, "token"),
		terminal.Count(max(c.DailyCalls-spent.Calls, 0), "call"), terminal.Count(max(c.DailyTokens-spent.Tokens, 0), "token"))
	return a.askConsent(ctx, a.settings.Need(consent.JudgeSend))
}

// warnOfJudgements names each cause once, and fails if a session that was asked for has no verdict.
func (a *app) warnOfJudgements(ctx context.Context, judgements []pipeline.Judgement) error {
	var notes []string
	keys := map[string][]string{}
	var failure error
	var retries []time.Time
	held := 0
	for _, j := range judgements {
		var note string
		switch {
		case j.Run.Mode != scored.DeepSuccess:
			if note = fmt.Sprintf("%s: %s", j.Run.Mode, *j.Run.Cause); !j.Unasked {
				failure = errReported
			}
		case j.Reused:
			note = "already judged by this model, so not sent again; --force does that"
		case j.Run.Truncation != nil && len(judgements) > 1:
			note = "the judge saw a truncated transcript"
		case j.Unasked:
			note = "was in the queue, and is now judged"
		default:
			continue
		}
		if keys[note] = append(keys[note], j.Key); len(keys[note]) == 1 {
			notes = append(notes, note)
		}
		switch {
		case j.RetryAt.IsZero():
		case j.Run.Mode == scored.DeepUnavailable:
			held++
		default:
			retries = append(retries, j.RetryAt)
		}
	}

	for _, note := range notes {
		names, err := a.namesOf(ctx, keys[note])
		if err != nil {
			return err
		}
		a.warn("%s: %s", names, note)
	}
	if held > 0 {
		a.warn("%s held back in the queue; \"vitals judge --queued%s\" tries again", terminal.Count(held, "session"), a.out.Flags)
	}
	a.warnOfRetries(retries)
	return failure
}

func (a *app) warnOfRetries(retries []time.Time) {
	if len(retries) > 0 {
		a.warn("%s queued for a retry from %s on; \"vitals judge --queued%s\" runs what is due",
			terminal.Count(len(retries), "session"), slices.MinFunc(retries, time.Time.Compare).Local().Format("15:04"), a.out.Flags)
	}
}

func (a *app) namesOf(ctx context.Context, keys []string) (string, error) {
	const maxNamed = 3
	sessions, err := a.store.SessionsByKey(ctx, keys[:min(len(keys), maxNamed)])
	var names []string
	for i := range sessions {
		names = append(names, sessions[i].Handle)
	}
	if more := len(keys) - len(names); more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), more), err
	}
	return strings.Join(names, ", "), err
}

// judgeIdle runs after a scan where judge.auto was ever granted. A judge that
// can't run is reported, and doesn't fail the scan.
func (a *app) judgeIdle(ctx context.Context, p *pipeline.Pipeline) error {
	record, err := consent.Load(a.settings.Root)
	if err != nil {
		a.warn("%v", err)
	}
	if a.demo || !slices.ContainsFunc(record.Grants, func(g consent.Grant) bool { return g.Capability == consent.JudgeAuto.Name }) {
		return nil
	}
	batch, err := p.SampleIdle(ctx)
	if err == nil {
		batch, err = p.WithBacklog(ctx, batch)
	}
	if err != nil {
		a.warn("judge.auto is not running: %v", err)
		return ctx.Err()
	}
	if due, later := batch.Backlog(); due == 0 && len(later) > 0 {
		a.warn("judge.auto picks no more sessions until its last ones have been tried again")
		a.warnOfRetries(later)
	}
	if sessions, tokens, err := p.Estimate(ctx, batch); err != nil {
		return err
	} else if sessions > 0 {
		if err := a.announceBatch(ctx, sessions, tokens); err != nil {
			return err
		}
	}
	judgements, err := p.Judge(ctx, batch)
	if err == nil {
		err = a.warnOfJudgements(ctx, judgements)
	}
	if errors.Is(err, errReported) {
		return nil
	}
	return err
}
