package metrics

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/vitals/vitals/cmd/internal/server/web"
	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/pipeline"
	"github.com/vitals/vitals/scoring/judge"
)

var (
	queueJobs    = describe("queue_jobs", "Jobs that are due, running, waiting for a later time, or failed for good.", "queue", "state")
	queueAge     = describe("queue_oldest_due_seconds", "How long a due job has waited for a worker.", "queue")
	deepRuns     = describe("deep_runs_total", "Deep runs and their retries, on all workers.", "run_mode", "reason")
	callDuration = describe("judge_call_duration_seconds", "How long the calls that reached the judge took, on all workers.")
	judgeTokens  = describe("judge_tokens_total", "Tokens of those calls, estimated where the endpoint doesn't say.", "direction")
	budgetUsed   = describe("judge_budget_used", "What the judge has used since midnight UTC.", "resource")
	budgetLimit  = describe("judge_budget_limit", "What it may use in a day.", "resource")
	judgeStopped = describe("judge_stopped", "1 for the reason why the judge isn't running.", "reason")
	judgeAuto    = describe("judge_automatic", "Whether judge.auto is granted.")
	judgeStreak  = describe("judge_failure_streak", "Tries that have failed since the last verdict.")
	recentAlerts = describe("recent_alerts", "Alerts of the last 24 hours, by how far they have come.", "delivery")
)

// usualReasons start at zero, or a rate would miss the first of each.
var usualReasons = map[scored.Mode][]judge.Reason{
	scored.DeepSuccess: {""},
	scored.DeepFailed: {
		judge.Unreachable, judge.TimedOut, judge.Unauthorized, judge.RateLimited, judge.ServerError, judge.BadRequest, judge.Redirected,
		judge.ContextTooLong, judge.NoAnswer, judge.Refused, judge.CutOff, judge.InvalidAnswer, judge.Interrupted,
	},
	scored.DeepUnavailable: {"no_endpoint", "no_consent", "no_budget", "paused", "endpoint_down"},
}

// work is what the workers have done and have yet to do. It is read for each
// scrape, and its cost doesn't grow with the sessions.
type work struct {
	status *pipeline.Status
	totals *store.JudgeTotals
	alerts map[store.Delivery]int
}

func readWork(ctx context.Context, b *web.Backend) (w work, err error) {
	if w.status, err = b.Pipeline.Status(ctx); err != nil {
		return w, err
	}
	if w.totals, err = b.Store.JudgeTotals(ctx); err != nil {
		return w, err
	}
	w.alerts, err = b.Store.CountAlerts(ctx, time.Now().Add(-recently))
	return w, err
}

func (w work) report(out sink) {
	for _, q := range w.status.Queues {
		for state, jobs := range map[string]int{"due": q.Due, "running": q.Running, "later": q.Later, "failed": q.Failed} {
			out.count(queueJobs, jobs, q.Name, state)
		}
		out.gauge(queueAge, q.OldestDueSeconds, q.Name)
	}
	for _, delivery := range store.Deliveries() {
		out.count(recentAlerts, w.alerts[delivery], string(delivery))
	}
	reportJudge(out, w.status.Judge)
	reportTotals(out, w.totals)
}

func reportJudge(out sink, j pipeline.JudgeStatus) {
	for resource, allowance := range map[string]pipeline.Allowance{"calls": j.Calls, "tokens": j.Tokens} {
		out.count(budgetUsed, allowance.Used, resource)
		out.count(budgetLimit, allowance.Limit, resource)
	}
	for _, reason := range pipeline.JudgeObstacles() {
		out.flag(judgeStopped, j.Reason == reason, reason)
	}
	out.flag(judgeAuto, j.Automatic)
	failures := 0
	if j.Failing != nil {
		failures = j.Failing.Failures
	}
	out.count(judgeStreak, failures)
}

func reportTotals(out sink, totals *store.JudgeTotals) {
	for mode, tries := range totals.Tries {
		for _, reason := range usualReasons[mode] {
			tries[string(reason)] += 0
		}
		for reason, count := range tries {
			out.counter(deepRuns, count, string(mode), reason)
		}
	}
	out.counter(judgeTokens, int64(totals.Tokens.Input), "input")
	out.counter(judgeTokens, int64(totals.Tokens.Output), "output")

	calls, buckets := uint64(0), map[float64]uint64{}
	for i, count := range totals.Calls {
		if calls += uint64(count); i < len(store.CallBounds) {
			buckets[store.CallBounds[i]] = calls
		}
	}
	out <- prometheus.MustNewConstHistogram(callDuration, calls, totals.CallTime.Seconds(), buckets)
}
