// Package pipeline takes sessions from logs to scores: discovery, ingest, and
// the River jobs behind them.
//
// It is the wiring of the vitals command. Programs that want to read, redact
// and score use the packages formats, redact and scoring.
package pipeline

import (
	"context"
	"fmt"
	"runtime"

	"github.com/riverqueue/river"

	"github.com/vitals/vitals/internal/config"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/pipeline/formats"
	"github.com/vitals/vitals/pipeline/internal/deep"
	"github.com/vitals/vitals/pipeline/internal/queue"
	"github.com/vitals/vitals/pipeline/internal/together"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/redact"
)

// A Pipeline feeds a store and works its queue.
type Pipeline struct {
	store    *store.Store
	settings *config.Settings
	redactor *redact.Redactor
	workers  *river.Workers
	queue    *queue.Queue
	judge    *deep.Judge
	health   endpointHealth
	commits  *together.Group[*store.Incoming, store.Saved]
	onAccept func(Intake)
	observed observations
}

// New returns a pipeline. Its workers start when there is work.
func New(s *store.Store, settings *config.Settings) (*Pipeline, error) {
	redactor, err := redact.New(settings.Redact)
	if err != nil {
		return nil, err
	}
	p := &Pipeline{store: s, settings: settings, redactor: redactor, workers: river.NewWorkers()}
	p.commits = together.New(sessionsPerJob, p.commit)
	river.AddWorker(p.workers, &scoreWorker{pipeline: p})
	river.AddWorker(p.workers, &judgeWorker{pipeline: p})
	p.addAlertWorkers()
	if p.queue, err = queue.New(s, p.workers, map[string]int{scoreQueue: max(runtime.GOMAXPROCS(0), minScoreWorkers)}); err != nil {
		return nil, err
	}
	p.judge, err = deep.New(s, settings, p.queue.ID())
	return p, err
}

// Close stops the workers. It leaves the store open.
func (p *Pipeline) Close() { p.queue.Stop() }

// rules changes when the same log would be read or redacted differently.
func (p *Pipeline) rules() string { return formats.Version + " " + p.redactor.Version() }

func (p *Pipeline) redactAll(texts []string) (redacted []string) {
	for _, text := range texts {
		redacted = append(redacted, p.redactor.Text(text))
	}
	return redacted
}

// weighting is the weights as they stand at one moment. A worker reads them for
// each job, since a person can approve new ones at any time.
type weighting struct {
	scoring.Weights
	state int64
}

func (p *Pipeline) weighting(ctx context.Context) (weighting, error) {
	learnt, state, err := p.store.Learnt(ctx)
	return weighting{p.settings.Weights(learnt), state}, err
}

// recoverInto turns a panic into an error. It leaves out the panic's value
// unless the runtime raised it, since that could quote a log.
func recoverInto(err *error) {
	switch cause := recover().(type) {
	case nil:
	case runtime.Error:
		*err = fmt.Errorf("a fault in vitals: %w", cause)
	default:
		*err = fmt.Errorf("a fault in vitals, of the type %T", cause)
	}
}
