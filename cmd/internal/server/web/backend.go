// Package web has what the API and the pages share: the operations behind
// both, the reading of requests, and the failures that are safe to show.
package web

import (
	"log/slog"
	"runtime"

	"github.com/vitals/vitals/feedback"
	"github.com/vitals/vitals/internal/access"
	"github.com/vitals/vitals/internal/config"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/pipeline"
	"github.com/vitals/vitals/scoring/redact"
)

// A Backend is what a handler works with.
type Backend struct {
	Store    *store.Store
	Pipeline *pipeline.Pipeline
	Desk     *feedback.Desk
	Keeper   *access.Keeper
	Settings *config.Settings
	Log      *slog.Logger
	// Demo is set where the store has the scripted sessions.
	Demo bool

	redactor    *redact.Redactor
	largeBodies chan struct{}
	reports     reports
}

// NewBackend returns a backend on an open store.
func NewBackend(s *store.Store, p *pipeline.Pipeline, settings *config.Settings, log *slog.Logger) (b *Backend, err error) {
	b = &Backend{
		Store: s, Pipeline: p, Settings: settings, Log: log,
		Keeper:      access.NewKeeper(s, settings.Token),
		largeBodies: make(chan struct{}, max(2, runtime.GOMAXPROCS(0))),
		reports:     reports{log: log},
	}
	if b.Desk, err = feedback.New(s, settings); err != nil {
		return nil, err
	}
	b.redactor, err = redact.New(settings.Redact)
	return b, err
}
