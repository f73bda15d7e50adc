package pipeline

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/pipeline/internal/deep"
)

// Workers look for consent and jobs within seconds.
const unattendedAfter = time.Minute

// A JudgeStatus says what the judge may do and has done today. The endpoint,
// consent and limits are this process's, and the rest is of all workers.
type JudgeStatus struct {
	// Running is false where Reason and Cause say why no verdict can be expected.
	Running bool `json:"running"`
	// Reason is one of JudgeObstacles, or "".
	Reason string `json:"reason"`
	Cause  string `json:"cause"`
	// Automatic is set where judge.auto is granted. Otherwise only the sessions
	// that somebody asks for are judged.
	Automatic bool   `json:"automatic"`
	Model     string `json:"model"`

	Calls  Allowance `json:"calls"`
	Tokens Allowance `json:"tokens"`
	// ResetsAt is the next midnight UTC.
	ResetsAt time.Time `json:"resets_at"`
	// Failing is nil unless the latest try failed.
	Failing *store.Streak `json:"failing"`
}

// An Allowance is a daily limit, and how much of it is used.
type Allowance struct {
	Used  int `json:"used"`
	Limit int `json:"limit"`
}

// JudgeObstacles lists the reasons for which the judge may not be running.
func JudgeObstacles() []string {
	return []string{"no_endpoint", "no_consent", "no_budget", "paused", "no_worker", "failing"}
}

func (p *Pipeline) judgeStatus(ctx context.Context, depths map[string]store.QueueDepth) (s JudgeStatus, err error) {
	spent, err := p.store.SpentToday(ctx)
	if err != nil {
		return s, err
	}
	c := p.settings.Judge
	s = JudgeStatus{
		Automatic: p.mayJudgeIdle(), Model: p.redactor.Text(c.Model), ResetsAt: store.NextBudget().UTC(),
		Calls: Allowance{spent.Calls, c.DailyCalls}, Tokens: Allowance{spent.Tokens, c.DailyTokens},
	}
	if s.Failing, err = p.store.JudgeStreak(ctx); err != nil {
		return s, err
	}
	err = p.judgeObstacle(ctx, s, depths)
	if obstacle, found := errors.AsType[*deep.Unavailable](err); found {
		s.Reason, s.Cause = obstacle.Reason, p.presentable(obstacle.Error())
		return s, nil
	}
	s.Running = err == nil
	return s, err
}

// judgeObstacle returns the first as a *deep.Unavailable.
func (p *Pipeline) judgeObstacle(ctx context.Context, s JudgeStatus, depths map[string]store.QueueDepth) error {
	obstacle := func(reason, format string, args ...any) error {
		return &deep.Unavailable{Reason: reason, Cause: fmt.Errorf(format, args...)}
	}
	if err := p.judge.Check(false); err != nil {
		return err
	}
	if err := p.judge.CheckPause(ctx); err != nil {
		return err
	}
	asked, sampled := depths[judgeQueue], depths[autoJudgeQueue]
	waited := asked.OldestDueSeconds
	if s.Automatic { // else no worker may take those jobs, and rightly
		waited = max(waited, sampled.OldestDueSeconds)
	}
	switch isIdle := asked.Running+sampled.Running == 0; {
	case s.Calls.Used >= s.Calls.Limit:
		return obstacle("no_budget", "%w: %d of %d calls; raise judge.daily_calls, or wait for midnight UTC", store.ErrOverBudget, s.Calls.Used, s.Calls.Limit)
	case isIdle && p.affordable(store.Spend{Calls: s.Calls.Used, Tokens: s.Tokens.Used}) <= 0:
		return obstacle("no_budget", "today's budget doesn't cover another call of full size: %d of %d tokens are used; raise judge.daily_tokens, or wait for midnight UTC",
			s.Tokens.Used, s.Tokens.Limit)
	case isIdle && waited > unattendedAfter.Seconds():
		return obstacle("no_worker", "no worker has taken a job that has been due for %s; start \"vitals worker\" with the judge's settings and consent",
			time.Duration(waited)*time.Second)
	case s.Failing != nil && s.Failing.Failures >= maxLasting:
		return obstacle("failing", "the last %d tries have failed, the latest with the reason %q", s.Failing.Failures, s.Failing.Reason)
	}
	return nil
}
