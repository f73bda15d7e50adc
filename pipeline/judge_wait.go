package pipeline

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/vitals/vitals/pipeline/internal/deep"
	"github.com/vitals/vitals/scoring/judge"
)

const (
	// patience is how long a command goes on with an endpoint that does nothing but fail.
	patience = 25 * time.Second
	// grace is for a try that began just in time, or that another process has put off briefly.
	grace = 3 * time.Second
	// After so many lasting failures in a row, a process sends nothing for a while.
	maxLasting = 3
	coolDown   = 5 * time.Minute
)

// endpointHealth follows how the calls of this process fare.
type endpointHealth struct {
	mu sync.Mutex
	// downSince is when the first failing try since the last answer began.
	downSince, lastAnswer time.Time
	// lasting counts the lasting failures in a row, and stop is the answer to the latest.
	lasting int
	stop    *deep.Unavailable
}

func (h *endpointHealth) note(started time.Time, outcome judge.Outcome, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	switch isDown := deep.IsEndpointDown(err); {
	case isDown && h.downSince.IsZero():
		// The wait for the rate limit is not the endpoint's fault.
		h.downSince = later(later(started, time.Now().Add(-outcome.Duration)), h.lastAnswer)
	case !isDown && outcome.Calls > 0:
		h.downSince, h.lastAnswer = time.Time{}, time.Now()
	}

	switch {
	case deep.IsLasting(err):
		if h.lasting++; h.lasting >= maxLasting {
			cause := fmt.Errorf("not sent, since %d sessions in a row had failed, the last with: %w", maxLasting, err)
			h.stop = &deep.Unavailable{Reason: "endpoint_down", Cause: cause, Until: time.Now().Add(coolDown)}
		}
	case outcome.Calls > 0 && !deep.IsEndpointDown(err):
		h.lasting, h.stop = 0, nil
	}
}

// check fails while sending more would only repeat a lasting failure.
func (h *endpointHealth) check() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.stop != nil && time.Now().Before(h.stop.Until) {
		return h.stop
	}
	return nil
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// deadline is when patience runs out. It is zero while the endpoint answers.
func (h *endpointHealth) deadline() time.Time {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.downSince.IsZero() {
		return time.Time{}
	}
	return h.downSince.Add(patience)
}

// horizon is the latest time for which a retry is worth waiting.
func (h *endpointHealth) horizon() time.Time {
	if deadline := h.deadline(); !deadline.IsZero() {
		return deadline
	}
	return time.Now().Add(grace)
}

// workJudgeQueues works until no job is due soon, or patience has run out. What is
// left stays in the queues.
func (p *Pipeline) workJudgeQueues(ctx context.Context, names []string) (err error) {
	defer p.queue.Stop()
	patient, giveUp := context.WithCancel(ctx)
	defer giveUp()
	horizon := func() time.Time {
		horizon := p.health.horizon()
		if time.Since(horizon) > grace {
			giveUp()
		}
		return horizon
	}
	for _, name := range names {
		if err = p.queue.Work(name, p.settings.Judge.Concurrency); err == nil {
			err = p.queue.DrainUntil(patient, name, horizon)
		}
		if err != nil {
			break
		}
	}
	if ctx.Err() == nil && errors.Is(patient.Err(), context.Canceled) {
		return nil
	}
	return err
}
