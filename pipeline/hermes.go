package pipeline

import (
	"context"
	"database/sql"
	"fmt"
	"strconv"
	"strings"

	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/pipeline/formats"
	"github.com/vitals/vitals/pipeline/formats/hermes"
	"github.com/vitals/vitals/pipeline/internal/discover"
	"github.com/vitals/vitals/scoring/session"
)

// Hermes keeps all its sessions in one database, which changes with every turn.
// A scan would read the whole of it each time; these two read what is new.

// ScanHermesSession stores and scores one session of the state.db at path, with
// its subagents. The id can be one of theirs. It returns the session's key, or
// "" for a session that is unknown or was forgotten.
func (p *Pipeline) ScanHermesSession(ctx context.Context, path, id string) (key string, err error) {
	defer recoverInto(&err)
	db, err := p.findHermesDatabase(path)
	if db == nil {
		return "", err
	}
	var family []*store.Incoming
	err = hermes.ReadFamily(ctx, path, id, db.into(func(in *store.Incoming) error {
		family = append(family, in)
		return nil
	}))
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	} else if len(family) == 0 {
		return "", nil
	}
	var saved []store.Saved
	err = p.store.InTx(ctx, func(tx *sql.Tx) (err error) {
		saved, err = p.ingest(ctx, tx, family)
		return err
	})
	if err != nil {
		return "", fmt.Errorf("store sessions: %w", err)
	}
	return saved[0].Key, p.queue.Drain(ctx, scoreQueue)
}

// SweepHermes stores and scores the sessions of the state.db at path that have
// gone on since the last sweep.
func (p *Pipeline) SweepHermes(ctx context.Context, path string) (report ScanReport, err error) {
	defer recoverInto(&err)
	db, err := p.findHermesDatabase(path)
	if db == nil {
		return report, err
	}
	stamps, err := p.store.LogStamps(ctx, []string{db.markID})
	if err != nil {
		return report, err
	}
	// A mark that other readers or rules left doesn't parse, and so is 0.
	mark, _ := strconv.ParseInt(strings.TrimSuffix(stamps[db.markID], db.markSuffix), 10, 64)

	batch := ingestBatch{pipeline: p, report: &report}
	mark, readErr := hermes.ReadSince(ctx, path, mark, db.into(func(in *store.Incoming) error { return batch.add(ctx, prepared{Incoming: in}) }))
	if readErr == nil {
		if err := batch.stamp(ctx, db.markID, fmt.Sprint(mark, db.markSuffix)); err != nil {
			return report, err
		}
	}
	if err := batch.flush(ctx); err != nil {
		return report, err
	}
	if report.Rescored, err = p.CatchUp(ctx); readErr != nil {
		return report, fmt.Errorf("%s: %w", path, readErr)
	}
	return report, err
}

// A hermesDatabase readies its sessions just as a scan of the file would.
type hermesDatabase struct {
	into               func(take func(*store.Incoming) error) func(*session.Session) error
	markID, markSuffix string
}

// findHermesDatabase returns nil where Hermes has not made the file yet.
func (p *Pipeline) findHermesDatabase(path string) (db *hermesDatabase, err error) {
	finder := discover.NewFinder(nil, func(_ string, cause error) { err = cause })
	if finder.AddPlace(path, nil); err != nil || len(finder.Files) != 1 {
		return nil, err
	}
	file := finder.Files[0]
	stamps := stamper{machine: machineName(), version: formats.Version + " " + p.redactor.Version()}
	prepare := stamps.preparer(file)
	into := func(take func(*store.Incoming) error) func(*session.Session) error {
		return func(s *session.Session) error {
			s.Source = path
			redacted, err := p.redactor.Session(s)
			if err != nil {
				return err
			}
			in, err := prepare(redacted)
			if err != nil {
				return err
			}
			return take(in)
		}
	}
	return &hermesDatabase{into, stamps.id(file) + " sweep", " " + stamps.version}, nil
}
