package pipeline

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/pipeline/formats"
	"github.com/vitals/vitals/scoring/redact"
	"github.com/vitals/vitals/scoring/session"
)

// maxAccepted keeps one request from holding the store's writer for long.
const maxAccepted = 5000

var (
	// ErrUnreadable is wrapped by the error for content that holds no session.
	ErrUnreadable = errors.New("nothing was stored")
	// ErrTooMany is the error for more sessions than one call takes.
	ErrTooMany = fmt.Errorf("there are more sessions than the limit of %d; send them in parts", maxAccepted)
)

// A Receipt lists the sessions that were committed, each with its score job.
type Receipt struct {
	SessionIDs []string   `json:"session_ids"`
	Sessions   []Accepted `json:"sessions"`
	BadLines   int        `json:"bad_lines"`
}

// Accepted says what became of one session.
type Accepted struct {
	ID       string `json:"session_id"`
	Key      string `json:"key,omitzero"`
	Revision string `json:"revision"`
	// Change is "new", "changed", "unchanged" or "forgotten".
	Change string `json:"change"`
}

// An Intake counts what one delivery brought.
type Intake struct {
	// Door is "api" or "otlp".
	Door string
	// Changes counts the sessions by Accepted.Change.
	Changes map[string]int
	// Redactions counts the markers in the new and changed ones.
	Redactions int
}

var changeNames = map[store.Change]string{store.Added: "new", store.Updated: "changed", store.Unchanged: "unchanged", store.Forgotten: "forgotten"}

// OnAccept sets the function that hears of each committed delivery. Set it
// before the first one. It can be called from several at once.
func (p *Pipeline) OnAccept(notify func(Intake)) { p.onAccept = notify }

// accepted reports a committed delivery. redactions has a count for each session.
func (p *Pipeline) accepted(door string, saved []store.Saved, redactions []int) {
	if p.onAccept == nil {
		return
	}
	intake := Intake{Door: door, Changes: map[string]int{}}
	for i, session := range saved {
		if intake.Changes[changeNames[session.Change]]++; session.Change.NeedsScore() {
			intake.Redactions += redactions[i]
		}
	}
	p.onAccept(intake)
}

func redactionsIn(s *redact.Session) (count int) {
	for _, e := range s.Content().Events {
		count += redact.Count(e.Text)
		for _, arg := range e.Args {
			count += redact.Count(arg.Value)
		}
	}
	return count
}

// Accept stores all the sessions of a text log, or none. It leaves their scoring
// to the workers, and is safe for concurrent use.
func (p *Pipeline) Accept(ctx context.Context, log io.Reader, tags []string) (_ Receipt, err error) {
	defer recoverInto(&err)
	d := delivery{pipeline: p}
	from := store.Provenance{Rules: p.rules(), SeenAt: time.Now(), Tags: p.redactAll(tags)}
	report, err := formats.Read(ctx, log, func(s *session.Session) error { return d.add(s, from) })
	d.receipt.BadLines = report.BadLines
	return d.commit(ctx, err)
}

// A delivery is the sessions of one request.
type delivery struct {
	pipeline   *Pipeline
	sessions   []*store.Incoming
	redactions []int
	receipt    Receipt
}

func (d *delivery) add(s *session.Session, from store.Provenance) error {
	if len(d.sessions) == maxAccepted {
		return ErrTooMany
	}
	redacted, err := d.pipeline.redactor.Session(s)
	if err != nil {
		return err
	}
	incoming, err := store.Prepare(redacted, from)
	if err != nil {
		return err
	}
	d.sessions, d.redactions = append(d.sessions, incoming), append(d.redactions, redactionsIn(redacted))
	d.receipt.SessionIDs = append(d.receipt.SessionIDs, incoming.ID())
	d.receipt.Sessions = append(d.receipt.Sessions, Accepted{ID: incoming.ID(), Revision: redacted.Revision()})
	return nil
}

func (d *delivery) commit(ctx context.Context, readErr error) (Receipt, error) {
	p := d.pipeline
	switch {
	case ctx.Err() != nil:
		return Receipt{}, ctx.Err()
	case errors.Is(readErr, ErrTooMany):
		return Receipt{}, ErrTooMany
	case readErr != nil:
		return Receipt{}, fmt.Errorf("%w: %s", ErrUnreadable, p.redactor.Text(readErr.Error()))
	case len(d.sessions) == 0:
		return Receipt{}, fmt.Errorf("%w: the log holds no session", ErrUnreadable)
	}
	saved, err := p.commits.Do(ctx, d.sessions)
	if err != nil {
		return Receipt{}, err
	}
	for i, session := range saved {
		d.receipt.Sessions[i].Key, d.receipt.Sessions[i].Change = session.Key, changeNames[session.Change]
	}
	p.accepted("api", saved, d.redactions)
	return d.receipt, nil
}

func (p *Pipeline) commit(ctx context.Context, sessions []*store.Incoming) (saved []store.Saved, err error) {
	defer recoverInto(&err)
	err = p.store.InTx(ctx, func(tx *sql.Tx) (err error) {
		saved, err = p.ingest(ctx, tx, sessions)
		return err
	})
	return saved, err
}
