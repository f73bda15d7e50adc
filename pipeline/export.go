package pipeline

import (
	"context"
	"errors"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/scoring/session"
)

const exportVersion = 1

// An exportLine is one of: the header, a tombstone, a session, the end.
type exportLine struct {
	Version int                   `json:"vitals_export,omitzero"`
	Weights *scored.WeightHistory `json:"weight_history,omitzero"`

	Forgotten *store.Tombstone `json:"forgotten,omitzero"`

	// A session has the fields of "show --json", and these.
	*scored.Detail
	Bookkeeping store.Bookkeeping `json:"bookkeeping,omitzero"`
	Transcript  *session.Session  `json:"transcript,omitzero"`

	// End counts the sessions, so that a file which was cut short is noticed.
	End *int `json:"end_of_export,omitzero"`
}

// Export writes the selected sessions with their subagents and all that belongs
// to them, as JSON lines that Import reads back. Without a filter it adds the
// weights and what keeps forgotten sessions away. Each write is one whole line.
func Export(ctx context.Context, s *store.Store, f store.Filter, w io.Writer) (sessions int, err error) {
	write := func(line exportLine) error {
		encoded, err := json.Marshal(&line, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
		if err == nil {
			_, err = w.Write(append(encoded, '\n'))
		}
		return err
	}
	header := exportLine{Version: exportVersion}
	if f.Subagents = f.IsZero(); f.Subagents { // those without a parent too
		if header.Weights, err = s.WeightHistory(ctx); err != nil {
			return 0, err
		}
	}
	if err := write(header); err != nil {
		return 0, err
	}

	written := map[string]bool{}
	var writeAll func([]scored.Session) error
	writeAll = func(page []scored.Session) error {
		for i := range page {
			if written[page[i].Key] {
				continue
			}
			line, err := sessionLine(ctx, s, &page[i])
			if errors.Is(err, store.ErrNotFound) { // forgotten just now
				continue
			} else if err != nil {
				return err
			}
			subagents := line.Subagents
			line.Subagents, written[page[i].Key] = nil, true
			if err := errors.Join(write(line), writeAll(subagents)); err != nil {
				return err
			}
		}
		return nil
	}
	if err := s.List(ctx, store.Query{Filter: f, Reverse: true}, writeAll); err != nil {
		return 0, err
	}
	if header.Weights != nil {
		if err := s.Tombstones(ctx, func(t store.Tombstone) error { return write(exportLine{Forgotten: &t}) }); err != nil {
			return 0, err
		}
	}
	return len(written), write(exportLine{End: new(len(written))})
}

func sessionLine(ctx context.Context, s *store.Store, of *scored.Session) (line exportLine, err error) {
	if line.Detail, err = s.Detail(ctx, of); err != nil {
		return line, err
	}
	if line.Bookkeeping, err = s.Bookkeeping(ctx, of.Key); err != nil {
		return line, err
	}
	t, err := s.Transcript(ctx, of.Key)
	if err == nil {
		line.Transcript = t.Content()
	}
	return line, err
}
