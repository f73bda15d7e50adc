package pipeline

import (
	"context"
	"database/sql"
	"fmt"
	"maps"
	"slices"

	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/pipeline/formats"
)

const (
	maxBatchBytes  = 2 << 20 // compressed
	maxBatchStamps = 1000
)

// An ingestBatch gathers sessions, to commit them together with their score
// job and the stamps of the logs that they complete.
type ingestBatch struct {
	pipeline *Pipeline
	report   *ScanReport
	onStored func(key string)

	sessions []*store.Incoming
	observed []*observed // of each session, or nil
	bytes    int
	flushed  int             // sessions
	counted  map[string]bool // by key: two logs can hold one session
	stamps   map[string]string
	unknown  map[string][]store.UnknownType // by log id, like stamps
}

// A prepared is a session that is ready for the store, and perhaps half scored.
type prepared struct {
	*store.Incoming
	observed *observed
}

func (b *ingestBatch) add(ctx context.Context, session prepared) error {
	b.sessions, b.observed, b.bytes = append(b.sessions, session.Incoming), append(b.observed, session.observed), b.bytes+session.Size()
	// A commit and a job cost as much as dozens of small sessions, so the batches grow.
	if len(b.sessions) < min(max(b.flushed, sessionsPerJob), b.pipeline.store.MaxBatch()) && b.bytes < maxBatchBytes {
		return nil
	}
	return b.flush(ctx)
}

// noteUnknown keeps a log's unknown types, to be saved with its stamp.
func (b *ingestBatch) noteUnknown(logID string, found formats.Report) {
	var types []store.UnknownType
	for name, records := range found.UnknownTypes {
		types = append(types, store.UnknownType{Format: found.Format, Type: b.pipeline.redactor.Text(name), Records: records})
	}
	if b.unknown == nil {
		b.unknown = map[string][]store.UnknownType{}
	}
	b.unknown[logID] = types
}

func (b *ingestBatch) stamp(ctx context.Context, logID, stamp string) error {
	if b.stamps == nil {
		b.stamps = map[string]string{}
	}
	if b.stamps[logID] = stamp; len(b.stamps) < maxBatchStamps {
		return nil
	}
	return b.flush(ctx)
}

func (b *ingestBatch) flush(ctx context.Context) error {
	if len(b.sessions) == 0 && len(b.stamps) == 0 {
		return nil
	}
	p := b.pipeline
	var saved []store.Saved
	var toScore []string
	err := p.store.InTx(ctx, func(tx *sql.Tx) (err error) {
		if saved, err = p.store.Save(ctx, tx, b.sessions); err != nil {
			return err
		}
		b.handOver(saved)
		toScore = keysToScore(saved)
		if err := p.enqueueScoreJob(ctx, tx, toScore); err != nil {
			return err
		}
		if err := p.store.SaveLogStamps(ctx, tx, b.stamps); err != nil {
			return err
		}
		return p.store.ReplaceUnknownTypes(ctx, tx, slices.Sorted(maps.Keys(b.stamps)), b.unknown, formats.Version)
	})
	if err != nil {
		return fmt.Errorf("store sessions: %w", err)
	}
	b.flushed += len(b.sessions)
	b.sessions, b.observed, b.bytes, b.stamps, b.unknown = nil, nil, 0, nil, nil

	for _, session := range saved {
		b.count(session)
	}
	if len(toScore) == 0 {
		return nil
	}
	return p.queue.Start(ctx) // to score while the reading goes on
}

func (b *ingestBatch) count(session store.Saved) {
	if session.Change == store.Forgotten {
		b.report.Forgotten++
	}
	if !session.Change.NeedsScore() || b.counted[session.Key] {
		return
	}
	if b.counted == nil {
		b.counted = map[string]bool{}
	}
	b.counted[session.Key] = true
	switch {
	case session.IsSubagent:
		b.report.Subagents++
	case session.Change == store.Added:
		b.report.New++
	default:
		b.report.Changed++
	}
	if b.onStored != nil {
		b.onStored(session.Key)
	}
}

// handOver comes before the commit, since the job can start right after that.
func (b *ingestBatch) handOver(saved []store.Saved) {
	byKey := make(map[string]*observed, len(saved))
	for i, session := range saved {
		if session.Change.NeedsScore() {
			byKey[session.Key] = b.observed[i]
		}
	}
	b.pipeline.observed.keep(byKey)
}

// ingest saves sessions and queues the scoring of those that changed.
func (p *Pipeline) ingest(ctx context.Context, tx *sql.Tx, sessions []*store.Incoming) ([]store.Saved, error) {
	saved, err := p.store.Save(ctx, tx, sessions)
	if err != nil {
		return nil, err
	}
	return saved, p.enqueueScores(ctx, tx, keysToScore(saved))
}

func keysToScore(saved []store.Saved) (keys []string) {
	for _, session := range saved {
		if session.Change.NeedsScore() {
			keys = append(keys, session.Key)
		}
	}
	return keys
}
