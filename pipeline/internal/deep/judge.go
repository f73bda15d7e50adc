// Package deep runs the judge on a session, behind consent and the budget,
// and says what came of it.
package deep

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/vitals/vitals/internal/config"
	"github.com/vitals/vitals/internal/consent"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/judge"
	"github.com/vitals/vitals/scoring/redact"
	"github.com/vitals/vitals/scoring/signals"
)

// A Judge is safe for concurrent use.
type Judge struct {
	// OnSend is called before a transcript leaves, and again if it had to shrink.
	OnSend func(sessionID string, r *judge.Request)

	store    *store.Store
	settings *config.Settings
	worker   string
	redactor *redact.Redactor
	client   *judge.Client
}

// New returns a judge for a worker of that name. It needs no endpoint to be set.
func New(s *store.Store, settings *config.Settings, worker string) (*Judge, error) {
	redactor, err := NewRedactor(settings)
	if err != nil {
		return nil, err
	}
	client, err := judge.NewClient(settings.Judge.Endpoint, redactor)
	return &Judge{OnSend: func(string, *judge.Request) {}, store: s, settings: settings, worker: worker, redactor: redactor, client: client}, err
}

// Version names the model and the prompt.
func (j *Judge) Version() store.JudgeVersion {
	return store.JudgeVersion{Model: j.settings.Judge.Model, Prompt: judge.PromptVersion}
}

// An Unavailable says why no call can be made.
type Unavailable struct {
	Reason string
	Cause  error
	// Until is when the obstacle ends by itself. It is zero for one that won't.
	Until time.Time
}

func (u *Unavailable) Error() string { return u.Cause.Error() }

// Check returns an *Unavailable if there is no endpoint or no consent. It is
// the gate of judge.send and, for a run that nobody asked for, of judge.auto.
func (j *Judge) Check(inBackground bool) error {
	switch endpoint := j.settings.Judge; {
	case endpoint.BaseURL == "":
		return &Unavailable{Reason: "no_endpoint", Cause: errors.New("no judge endpoint is set; set VITALS_JUDGE_BASE_URL and VITALS_JUDGE_MODEL")}
	case endpoint.Model == "":
		return &Unavailable{Reason: "no_endpoint", Cause: errors.New("no judge model is set; set VITALS_JUDGE_MODEL")}
	}
	err := consent.Check(j.settings.Root, j.settings.Need(consent.JudgeSend))
	if err == nil && inBackground {
		err = consent.Check(j.settings.Root, j.settings.Need(consent.JudgeAuto))
	}
	if err != nil {
		return &Unavailable{Reason: "no_consent", Cause: err}
	}
	return nil
}

// CheckPause returns an *Unavailable while the endpoint has asked for no calls.
func (j *Judge) CheckPause(ctx context.Context) error {
	return asObstacle(j.store.CheckPause(ctx, j.destination()))
}

// asObstacle makes an *Unavailable of the store's refusal of a call.
func asObstacle(err error) error {
	if paused, ok := errors.AsType[*store.PausedError](err); ok {
		return &Unavailable{Reason: "paused", Cause: err, Until: paused.Until}
	} else if errors.Is(err, store.ErrOverBudget) {
		return &Unavailable{Reason: "no_budget", Cause: err, Until: store.NextBudget()}
	} else if err != nil {
		return fmt.Errorf("check the judge's limits: %w", err)
	}
	return nil
}

// Request bounds a session. It redacts it once more, since the user's patterns
// may have grown since it was stored.
func (j *Judge) Request(s *redact.Session) (*judge.Request, error) {
	s, err := j.redactor.Session(s.Content())
	if err != nil {
		return nil, err
	}
	var evidence []signals.Evidence
	for _, finding := range scoring.Score(s, j.settings.Weights(nil), nil).Findings {
		if !finding.Weak {
			evidence = append(evidence, finding.Evidence...)
		}
	}
	return judge.NewRequest(s, evidence, j.settings.Judge.InputTokens), nil
}

// Preview returns the body of the request for a session.
func (j *Judge) Preview(ctx context.Context, r *judge.Request) ([]byte, error) {
	return j.client.Preview(ctx, r)
}

// Ask has the judge read a session. It fills in outcome as it goes, so that
// what was spent is known however it ends.
func (j *Judge) Ask(ctx context.Context, s *redact.Session, inBackground bool, outcome *judge.Outcome) error {
	request, err := j.Request(s)
	if err != nil {
		return err
	}
	budget := budget{j.store, j.settings, j.worker, j.destination()}
	var announced *judge.Request
	gate := func(ctx context.Context, r *judge.Request) (func(judge.Usage, *judge.Failure), error) {
		settle, err := budget.admit(ctx, r.Tokens+j.settings.Judge.AnswerTokens, func() error { return j.Check(inBackground) })
		if err != nil {
			return nil, err
		}
		if r != announced {
			announced = r
			j.OnSend(s.Content().ID, r)
		}
		started := time.Now()
		return func(used judge.Usage, f *judge.Failure) {
			took := time.Since(started)
			if settle(used, f); f == nil || !f.Unsent {
				_ = j.store.CountCall(context.WithoutCancel(ctx), used, took) // only a statistic
			}
		}, nil
	}
	return j.client.Judge(ctx, request, gate, outcome)
}

func (j *Judge) destination() string { return j.settings.Need(consent.JudgeSend).Destination }
