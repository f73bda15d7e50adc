package pipeline

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/vitals/vitals/pipeline/internal/deep"
	"github.com/vitals/vitals/scoring/judge"
)

// patience is how long a command goes on with an endpoint that does nothing but fail.
const patience = 25 * time.Second

// endpointHealth follows how the calls of this process fare.
type endpointHealth struct {
	mu sync.Mutex
	// downSince is when the first failing try since the last answer began.
	downSince, lastAnswer time.Time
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

// workJudgeQueue works until no job is due soon, or patience has run out. What is
// left stays in the queue.
func (p *Pipeline) workJudgeQueue(ctx context.Context, name string) error {
	if err := p.queue.Work(name, p.settings.Judge.Concurrency); err != nil {
		return err
	}
	defer p.queue.Stop()
	patient, giveUp := context.WithCancel(ctx)
	defer giveUp()
	err := p.queue.DrainUntil(patient, name, func() time.Time {
		const grace = 3 * time.Second // for a try that began just in time
		deadline := p.health.deadline()
		if deadline.IsZero() {
			return time.Now().Add(grace) // another process may have snoozed a job for a quick retry
		}
		if time.Since(deadline) > grace {
			giveUp()
		}
		return deadline
	})
	if ctx.Err() == nil && errors.Is(patient.Err(), context.Canceled) {
		return nil
	}
	return err
}
