package deep

import (
	"errors"
	"slices"
	"time"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/scoring/judge"
)

// Two quick tries ride out a hiccup. The later ones wait for an outage to end.
var retryDelays = []time.Duration{time.Second, 3 * time.Second, time.Minute, 5 * time.Minute, 30 * time.Minute, 2 * time.Hour, 6 * time.Hour}

// RunOf turns every way in which Ask can end into a run.
func (j *Judge) RunOf(outcome judge.Outcome, err error) scored.Run {
	version := j.Version()
	run := scored.Run{Mode: scored.DeepSuccess, Truncation: outcome.Truncation, Judging: &scored.Judging{
		Model: version.Model, PromptVersion: version.Prompt, Tokens: outcome.Usage, DurationMS: outcome.Duration.Milliseconds(),
	}}
	if err == nil {
		run.Verdict = outcome.Verdict
		return run
	}

	run.Mode, run.Reason, run.Cause = scored.DeepFailed, "fault", new(j.redactor.Text(err.Error()))
	if failure, ok := errors.AsType[*judge.Failure](err); ok {
		run.Reason = string(failure.Reason)
	} else if unavailable, ok := errors.AsType[*Unavailable](err); ok {
		run.Reason = unavailable.Reason
	}
	if outcome.Calls == 0 {
		run.Mode = scored.DeepUnavailable
	}
	return run
}

// RetryDelay says how long to wait after so many tries ended in err. It is 0
// where trying again is of no use.
func RetryDelay(err error, tries int) time.Duration {
	if tries > len(retryDelays) {
		return 0
	}
	if unavailable, ok := errors.AsType[*Unavailable](err); ok && !unavailable.Until.IsZero() {
		return max(time.Until(unavailable.Until), time.Millisecond)
	}
	failure, ok := errors.AsType[*judge.Failure](err)
	if !ok || !failure.IsPassing() {
		return 0
	}
	return max(failure.RetryAfter, retryDelays[max(tries-1, 0)])
}

// IsEndpointDown reports whether err says that the next call would be slow to
// fail, or would fail like this one for a while.
func IsEndpointDown(err error) bool {
	failure, ok := errors.AsType[*judge.Failure](err)
	return ok && failure.Reason != judge.Interrupted && (failure.IsPassing() || failure.Reason == judge.TimedOut)
}

// IsLasting reports whether err is not retried, and may well meet every other
// session too. A wrong key, model or address does.
func IsLasting(err error) bool {
	failure, ok := errors.AsType[*judge.Failure](err)
	return ok && slices.Contains([]judge.Reason{
		judge.Unauthorized, judge.BadRequest, judge.Redirected, judge.NoAnswer, judge.ContextTooLong, judge.TimedOut,
	}, failure.Reason)
}
