package deep

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"github.com/vitals/vitals/internal/config"
	"github.com/vitals/vitals/internal/consent"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/scoring/judge"
	"github.com/vitals/vitals/scoring/redact"
	"github.com/vitals/vitals/scoring/session"
)

// A person waits for a replay, so it rides out a hiccup and no outage.
const maxReplayDelay = 45 * time.Second

// A Model takes the agent's place in a live replay. It must be closed.
type Model struct {
	// Close ends its claim on the budget's running calls.
	Close func()

	budget       budget
	answerTokens int
	client       *judge.Client
}

// NewModel returns the model at an endpoint that Settings.ReplayEndpoint gave.
func NewModel(ctx context.Context, s *store.Store, settings *config.Settings, endpoint judge.Endpoint) (*Model, error) {
	redactor, err := NewRedactor(settings)
	if err != nil {
		return nil, err
	}
	m := &Model{budget: budget{s, settings, "replay-" + rand.Text(), settings.Need(consent.ReplayLive).Destination}, answerTokens: endpoint.AnswerTokens}
	if m.client, err = judge.NewClient(endpoint, redactor); err != nil {
		return nil, err
	}
	m.Close, err = s.Announce(ctx, m.budget.worker)
	return m, err
}

// CheckReplay is the gate of replay.live.
func CheckReplay(settings *config.Settings) error {
	return consent.Check(settings.Root, settings.Need(consent.ReplayLive))
}

// Reply asks for the agent's next reply to history. onSend is called before
// each request leaves. What was used is known after an error too.
func (m *Model) Reply(
	ctx context.Context, history, recording *redact.Session, onSend func(*judge.Request),
) (reply []session.Event, used judge.Usage, err error) {
	settings := m.budget.settings
	gate := func(ctx context.Context, r *judge.Request) (func(judge.Usage, *judge.Failure), error) {
		settle, err := m.budget.admit(ctx, r.Tokens+m.answerTokens, func() error { return CheckReplay(settings) })
		if err != nil {
			return nil, err
		}
		onSend(r)
		return func(u judge.Usage, f *judge.Failure) {
			used.Input, used.Output = used.Input+u.Input, used.Output+u.Output
			settle(u, f)
		}, nil
	}
	for tries := 1; ; tries++ {
		reply, err = m.client.Continue(ctx, history, recording, gate)
		delay := RetryDelay(err, tries)
		if delay == 0 || delay > maxReplayDelay {
			if f, ok := errors.AsType[*judge.Failure](err); ok {
				f.Cause = settings.InReplayTerms(f.Cause)
			}
			return reply, used, err
		}
		select {
		case <-ctx.Done():
			return nil, used, ctx.Err()
		case <-time.After(delay):
		}
	}
}
