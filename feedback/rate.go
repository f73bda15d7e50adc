// Package feedback binds people's ratings to sessions, reports how they agree
// with the score and the judge, and proposes weights that fit them better.
// Only a person's approval changes the weights.
//
// It is wiring of the vitals command, like package pipeline.
package feedback

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/vitals/vitals/internal/config"
	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/redact"
)

const (
	maxNoteBytes = 4000
	maxNameBytes = 100
)

// A Desk takes ratings and decisions for one store.
type Desk struct {
	store    *store.Store
	settings *config.Settings
	redactor *redact.Redactor
}

// New returns a desk.
func New(s *store.Store, settings *config.Settings) (*Desk, error) {
	redactor, err := redact.New(settings.Redact)
	return &Desk{s, settings, redactor}, err
}

// An Answer is what a person says of a session.
type Answer struct {
	Verb scored.Verb
	// Signal names one finding that Useful or NotUseful is about.
	Signal, Note, By string
}

// ErrInvalid is wrapped by the error for an answer that doesn't fit its session.
var ErrInvalid = errors.New("can't record that")

// Rate records an answer about the session as it was shown.
func (d *Desk) Rate(ctx context.Context, shown *scored.Session, a Answer) (scored.Rating, error) {
	rating, err := d.rating(shown, a)
	if err != nil {
		return rating, err
	}
	return rating, d.store.InTx(ctx, func(tx *sql.Tx) error { return d.store.SaveRating(ctx, tx, shown.Key, rating) })
}

func (d *Desk) rating(shown *scored.Session, a Answer) (scored.Rating, error) {
	var signals []string
	for _, finding := range shown.Findings {
		signals = append(signals, finding.Signal)
	}
	var problem string
	switch {
	case !slices.Contains(scored.Verbs(), a.Verb):
		problem = fmt.Sprintf("%q is none of useful, not-useful, yes and no", a.Verb)
	case a.Signal != "" && a.Verb.IsOutcome():
		problem = "a finding is useful or not-useful; yes and no are about the whole session"
	case a.Signal != "" && !slices.Contains(signals, a.Signal):
		problem = fmt.Sprintf("this session has no finding of %q; it has %s", a.Signal, cmp.Or(strings.Join(signals, ", "), "none"))
	case len(a.Note) > maxNoteBytes:
		problem = fmt.Sprintf("the note is longer than the limit of %d bytes", maxNoteBytes)
	}
	by, err := d.name(a.By)
	if problem != "" {
		err = fmt.Errorf("%w: %s", ErrInvalid, problem)
	}
	return scored.Rating{
		Verb: a.Verb, Signal: a.Signal, Note: d.redactor.Text(a.Note), By: by, RatedAt: time.Now().UTC().Truncate(time.Millisecond),
		Revision: shown.Revision, Mode: shown.Mode, Shown: withoutText(shown.Result),
	}, err
}

// withoutText keeps the numbers of a run. A rating outlives its transcript,
// so a quote in it would escape stricter redaction rules.
func withoutText(r scoring.Result) scoring.Result {
	r.Findings = slices.Clone(r.Findings)
	for i, f := range r.Findings {
		r.Findings[i] = scoring.Finding{Signal: f.Signal, Points: f.Points, Blame: f.Blame, Weak: f.Weak}
	}
	return r
}

// name keeps an e-mail address, which the user's own options could turn into
// one marker for everybody.
func (d *Desk) name(by string) (string, error) {
	if by = strings.TrimSpace(by); by == "" || len(by) > maxNameBytes {
		return "", fmt.Errorf("%w: a name of 1 to %d bytes is needed; set feedback.name", ErrInvalid, maxNameBytes)
	}
	secretsOnly, err := redact.New(redact.Options{})
	if err != nil {
		return "", err
	}
	return secretsOnly.Text(by), nil
}

func (d *Desk) weights(ctx context.Context) (scoring.Weights, int64, error) {
	learnt, state, err := d.store.Learnt(ctx)
	return d.settings.Weights(learnt), state, err
}
