package pipeline

import (
	"bufio"
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"maps"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/store"
)

// Twice the limit of a log's line, as a whole session is one line here.
const maxExportLineBytes = 512 << 20

// IsExport reports whether text begins as an export does.
func IsExport(head []byte) bool {
	head = bytes.TrimLeft(head, " \t\r\n")
	return bytes.HasPrefix(head, []byte("{")) && bytes.Contains(head[:min(len(head), 40)], []byte(`"vitals_export"`))
}

// An ImportReport says what an import did.
type ImportReport struct {
	Sessions int `json:"sessions"`
	New      int `json:"new"`
	// Forgotten counts those that this store has forgotten, and so left out.
	Forgotten int `json:"forgotten"`
	// KeptWeights is set where the export has other weights, and the store kept its own.
	KeptWeights bool `json:"kept_weights"`
}

// Import reads an export into the store, and scores what it added. Doing so
// twice changes nothing. The weights come along only into an empty store, since
// nothing but an approval may change those of one in use.
func (p *Pipeline) Import(ctx context.Context, r io.Reader) (ImportReport, error) {
	in := importer{pipeline: p}
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, maxExportLineBytes)
	var err error
	for number := 1; err == nil && lines.Scan(); number++ {
		if err = in.take(ctx, lines.Bytes()); err != nil {
			err = fmt.Errorf("line %d: %w", number, err)
		}
	}
	switch {
	case errors.Is(lines.Err(), bufio.ErrTooLong):
		err = fmt.Errorf("a line is longer than the limit of %d MiB", maxExportLineBytes>>20)
	case err == nil && lines.Err() == nil && !in.ended:
		err = fmt.Errorf("the export is cut short after %d of its sessions; that much was imported, so export it again for the rest", in.report.Sessions)
	}
	flushErr := in.flush(ctx) // what came before a bad line is good
	_, scoreErr := p.CatchUp(ctx)
	return in.report, errors.Join(err, lines.Err(), flushErr, scoreErr)
}

type importer struct {
	pipeline *Pipeline
	report   ImportReport
	ended    bool

	lines    []*exportLine
	sessions []*store.Incoming
	bytes    int
	counted  int // sessions since the last header; exports can be joined
}

func (in *importer) take(ctx context.Context, data []byte) error {
	if len(bytes.TrimSpace(data)) == 0 {
		return nil
	}
	line := &exportLine{}
	if json.Unmarshal(data, line, jsontext.AllowInvalidUTF8(true)) != nil { // its error could quote the line
		return errors.New("not a line of a vitals export; export it again")
	}
	switch in.ended = line.End != nil; {
	case line.Version > exportVersion:
		return fmt.Errorf("a newer vitals wrote this export (version %d, this one reads %d); upgrade vitals", line.Version, exportVersion)
	case line.Version > 0:
		in.counted = 0
		return in.takeWeights(ctx, line.Weights)
	case line.Forgotten != nil:
		return in.pipeline.store.SaveTombstone(ctx, *line.Forgotten)
	case line.End != nil && *line.End != in.counted:
		return fmt.Errorf("the number of sessions in the export should be %d, and is %d", *line.End, in.counted)
	case line.End != nil:
		return nil
	case line.Detail == nil || line.Transcript == nil || line.Transcript.ID == "":
		return errors.New("the line holds no session")
	}
	return in.takeSession(ctx, line)
}

func (in *importer) takeWeights(ctx context.Context, exported *scored.WeightHistory) error {
	if exported == nil {
		return nil
	}
	s := in.pipeline.store
	return s.InTx(ctx, func(tx *sql.Tx) error {
		keys, err := s.Keys(ctx, tx)
		if err != nil {
			return err
		}
		return s.ChangeWeightHistory(ctx, tx, func(own *scored.WeightHistory) error {
			if len(keys) == 0 && len(own.Proposals) == 0 {
				*own = *exported
			}
			in.report.KeptWeights = !maps.Equal(own.Learnt, exported.Learnt)
			return nil
		})
	})
}

// takeSession redacts everything again: a file can have been edited, and this
// store's rules can be stricter.
func (in *importer) takeSession(ctx context.Context, line *exportLine) error {
	p := in.pipeline
	redacted, err := p.redactor.Session(line.Transcript)
	if err != nil {
		return err
	}
	if err := redactDetail(line.Detail, p.redactor.Text, redacted.Revision()); err != nil {
		return err
	}
	b := line.Bookkeeping
	incoming, err := store.Prepare(redacted, store.Provenance{Origin: b.Origin, Rules: b.Rules, SeenAt: b.ActiveAt, Tags: line.Tags})
	if err != nil {
		return err
	}
	line.Transcript = nil
	in.lines, in.sessions, in.bytes = append(in.lines, line), append(in.sessions, incoming), in.bytes+incoming.Size()
	in.counted, in.report.Sessions = in.counted+1, in.report.Sessions+1
	if len(in.sessions) < sessionsPerJob && in.bytes < maxBatchBytes {
		return nil
	}
	return in.flush(ctx)
}

func (in *importer) flush(ctx context.Context) error {
	p, lines, sessions := in.pipeline, in.lines, in.sessions
	in.lines, in.sessions, in.bytes = nil, nil, 0
	changes := map[store.Change]int{}
	err := p.store.InTx(ctx, func(tx *sql.Tx) error {
		saved, err := p.ingest(ctx, tx, sessions)
		for i, session := range saved {
			changes[session.Change]++
			if err == nil && session.Change != store.Forgotten {
				err = p.store.Restore(ctx, tx, session.Key, lines[i].Detail, lines[i].Bookkeeping)
			}
		}
		return err
	})
	if err == nil {
		in.report.New += changes[store.Added]
		in.report.Forgotten += changes[store.Forgotten]
	}
	return err
}
