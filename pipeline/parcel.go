package pipeline

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/pipeline/internal/tracefile"
	"github.com/vitals/vitals/scoring/session"
)

// ParcelType is the media type of what Push sends: a redacted session a line.
const ParcelType = "application/vnd.vitals.sessions+jsonl"

const parcelVersion = 1

// A parcel carries what the server needs to tell a session from others with its id.
type parcel struct {
	Version int              `json:"version"`
	Origin  string           `json:"origin"`
	Rules   string           `json:"rules"`
	SeenAt  time.Time        `json:"seen_at"`
	Session *session.Session `json:"session"`
}

// AcceptParcels is Accept for what Push sends. It redacts again: the sender's
// rules can be laxer, and anybody with a token can write such a line.
func (p *Pipeline) AcceptParcels(ctx context.Context, lines []byte, tags []string) (_ Receipt, err error) {
	defer recoverInto(&err)
	d, number := delivery{pipeline: p}, 0
	tags = p.redactAll(tags)
	for line := range bytes.Lines(lines) {
		number++
		in, err := openParcel(line)
		if err == nil {
			from := store.Provenance{Origin: p.redactor.Text(in.Origin), Rules: p.rules(), SeenAt: in.SeenAt, Tags: tags}
			if in.Rules != from.Rules {
				from.Rules += " after " + p.redactor.Text(in.Rules)
			}
			err = d.add(in.Session, from)
		}
		if err != nil {
			return d.commit(ctx, fmt.Errorf("line %d: %w", number, err))
		}
	}
	return d.commit(ctx, nil)
}

func openParcel(line []byte) (in parcel, err error) {
	const maxLabelBytes = 200
	err = json.Unmarshal(line, &in) // its error could quote the line
	switch {
	case in.Version > parcelVersion:
		return in, errors.New("a newer vitals sent it; upgrade the server")
	case err != nil || in.Session == nil || in.SeenAt.IsZero() || len(in.Origin) > maxLabelBytes || len(in.Rules) > maxLabelBytes:
		return in, errors.New("not what \"vitals scan --to\" sends")
	}
	return in, tracefile.CheckSession(in.Session)
}
