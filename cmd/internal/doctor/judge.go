package doctor

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/vitals/vitals/cmd/internal/hosts"
	"github.com/vitals/vitals/internal/config"
	"github.com/vitals/vitals/internal/consent"
	"github.com/vitals/vitals/pipeline"
	"github.com/vitals/vitals/scoring/judge"
	"github.com/vitals/vitals/scoring/redact"
)

const maxReachTime = 10 * time.Second

func checkConsent(settings *config.Settings) hosts.Check {
	const name = "consent"
	record, err := consent.Load(settings.Root)
	if err != nil {
		return hosts.Fail(name, err.Error(), "vitals consent grant CAPABILITY, for each that you want")
	}
	for _, capability := range consent.All() {
		need := settings.Need(capability)
		if difference := record.Difference(need); need.Destination != "" && !record.Allows(need) && difference != "" {
			return hosts.Fail(name, need.Name+" no longer holds: "+difference, "vitals consent grant "+need.Name+", or revoke it")
		}
	}
	if record.Allows(settings.Need(consent.JudgeAuto)) && !record.Allows(settings.Need(consent.JudgeSend)) {
		return hosts.Fail(name, "judge.auto does nothing without judge.send", "vitals consent grant judge.send")
	}
	if len(record.Grants) == 0 {
		return hosts.Pass(name, "nothing is granted, so nothing leaves this machine")
	}
	var grants []string
	for _, grant := range record.Grants {
		grants = append(grants, grant.Capability+" for "+grant.Destination)
	}
	return hosts.Pass(name, strings.Join(grants, "; "))
}

// checkJudge takes nil for a status that couldn't be read.
func checkJudge(ctx context.Context, settings *config.Settings, status *pipeline.Status) hosts.Check {
	const name = "judge"
	endpoint, need := settings.Judge.Endpoint, settings.Need(consent.JudgeSend)
	switch {
	case endpoint.BaseURL == "":
		return hosts.Skip(name, "none is set, and scoring needs none")
	case endpoint.Model == "":
		return hosts.Fail(name, "has an endpoint and no model", "set VITALS_JUDGE_MODEL")
	}
	if err := consent.Check(settings.Root, need); err != nil {
		return hosts.Skip(name, err.Error())
	}

	endpoint.Timeout = min(endpoint.Timeout, maxReachTime)
	answered, err := reach(ctx, endpoint, settings.Redact)
	switch {
	case err != nil:
		return hosts.Fail(name, err.Error(), "start the judge's server, or correct the judge's settings; \"vitals config\" shows them")
	case status != nil && status.Judge.Reason == "failing":
		return hosts.Fail(name, status.Judge.Cause, "\"vitals show ID\" has the cause for a session, and \"vitals judge ID\" tries again")
	case status != nil && status.Judge.Reason == "no_worker":
		return hosts.Fail(name, status.Judge.Cause, "vitals judge --queued")
	case status != nil && !status.Judge.Running: // the budget or the endpoint says when it goes on
		return hosts.Warn(name, status.Judge.Cause, "")
	case !answered:
		return hosts.Skip(name, need.Destination+" is up, but lists no models; only \"vitals judge ID\" can tell whether it works")
	}
	return hosts.Pass(name, fmt.Sprintf("%s answers; no verdict was asked for", need.Destination))
}

func reach(ctx context.Context, endpoint judge.Endpoint, options redact.Options) (bool, error) {
	redactor, err := redact.New(options)
	if err != nil {
		return false, err
	}
	client, err := judge.NewClient(endpoint, redactor)
	if err != nil {
		return false, err
	}
	return client.Reach(ctx)
}
