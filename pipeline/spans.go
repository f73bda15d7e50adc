package pipeline

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"time"

	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/pipeline/formats/otlp"
	"github.com/vitals/vitals/scoring/redact"
)

const (
	setsPerCommit = store.MaxSpanLinks / 2 // each has a trace and a conversation
	// Spans that are in no session wait this long for the rest of their trace.
	spanPatience = 7 * 24 * time.Hour
)

// A SpanReceipt counts the spans of a request that were of no use.
type SpanReceipt struct {
	// Invalid spans have no proper ids, or too many messages.
	Invalid int
	// Excess spans belong to conversations that are past their limits.
	Excess int
	// Textless spans are model calls without their messages.
	Textless int
}

// AcceptSpans stores spans, and commits each session that they change with its
// score job. After an error the same request can be sent again: what was
// committed of it then changes nothing. It is safe for concurrent use.
func (p *Pipeline) AcceptSpans(ctx context.Context, request *otlp.Request) (_ SpanReceipt, err error) {
	defer recoverInto(&err)
	delivery, err := request.Redact(p.redactor)
	if err != nil {
		return SpanReceipt{}, err
	}
	receipt := SpanReceipt{Invalid: delivery.Invalid, Textless: delivery.Textless}
	for sets := range slices.Chunk(delivery.Sets, setsPerCommit) {
		links := make([][]string, len(sets))
		for i, set := range sets {
			links[i] = set.Links()
		}
		c := spanCommit{pipeline: p, sets: sets}
		err := p.store.InSpanTx(ctx, links, func(tx *sql.Tx, bundles []*store.SpanBundle) error { return c.run(ctx, tx, bundles) })
		if err != nil {
			return SpanReceipt{}, fmt.Errorf("store spans: %w", err)
		}
		receipt.Excess += c.excess
		p.accepted("otlp", c.saved, c.redactions)
	}
	return receipt, nil
}

// A spanCommit is the work of one transaction.
type spanCommit struct {
	pipeline *Pipeline
	sets     []*otlp.Set

	sessions   []*store.Incoming
	redactions []int
	saved      []store.Saved
	excess     int
}

func (c *spanCommit) run(ctx context.Context, tx *sql.Tx, bundles []*store.SpanBundle) (err error) {
	var taken []*store.SpanBundle
	for _, bundle := range bundles {
		var all otlp.Set
		forgotten, err := bundle.Load(ctx, tx, func(part store.SpanPart) error {
			return all.Unpack(part.Name, part.Texts.Content(), part.Outline)
		})
		if err != nil {
			return err
		}
		stored := all.Len()
		for _, member := range bundle.Members {
			all.Merge(c.sets[member])
		}
		if all.IsTooLarge() {
			c.excess += all.Len() - stored
			continue
		}
		for _, part := range all.Parts(forgotten) {
			if err := c.keep(bundle, part); err != nil {
				return err
			}
		}
		taken = append(taken, bundle)
	}
	if c.saved, err = c.pipeline.ingest(ctx, tx, c.sessions); err != nil {
		return err
	}
	return c.pipeline.store.SaveSpans(ctx, tx, taken, c.saved)
}

// keep redacts again, which also brings stored spans up to the current rules.
func (c *spanCommit) keep(bundle *store.SpanBundle, part *otlp.Part) error {
	p := c.pipeline
	texts, outline, err := part.Pack()
	if err != nil {
		return err
	}
	stored := store.SpanPart{Name: part.Name, Outline: outline}
	if stored.Texts, err = p.redactor.Session(texts); err != nil {
		return err
	}
	var redacted *redact.Session
	if part.Session != nil {
		if redacted, err = p.redactor.Session(part.Session); err != nil {
			return err
		}
	}
	incoming, err := bundle.Keep(stored, part.Formerly, redacted, p.rules())
	if incoming != nil {
		c.sessions, c.redactions = append(c.sessions, incoming), append(c.redactions, redactionsIn(redacted))
	}
	return err
}

func (p *Pipeline) sweepSpans(ctx context.Context) error {
	return p.store.SweepSpans(ctx, time.Now().Add(-spanPatience))
}
