package store

import (
	"context"
	"database/sql"
	"fmt"
	"time"
)

// riverTime is how River writes a time on SQLite, where times compare as text.
const riverTime = "2006-01-02 15:04:05.000"

func toRiverTime(t time.Time) string {
	return t.UTC().Round(time.Millisecond).Format(riverTime) + "+00"
}

// A QueueDepth counts the jobs of one queue. No job is in two of the counts.
type QueueDepth struct {
	// Due jobs wait for a worker, and Later ones for their time.
	Due     int `json:"due"`
	Running int `json:"running"`
	Later   int `json:"later"`
	// Failed ones have used up their attempts. They are kept for up to a week.
	Failed int `json:"failed"`
	// OldestDueSeconds is how long a job has waited for a worker, or 0.
	OldestDueSeconds float64 `json:"oldest_due_seconds"`
}

// QueueDepths returns those of the queues that hold an unfinished or failed job.
func (s *Store) QueueDepths(ctx context.Context, now time.Time) (map[string]QueueDepth, error) {
	const (
		isWaiting = `state IN ('available', 'scheduled', 'retryable')`
		isDue     = isWaiting + ` AND scheduled_at <= $1`
	)
	depths := map[string]QueueDepth{}
	err := eachRow(ctx, s.reader, `
		SELECT queue, count(*) FILTER (WHERE `+isDue+`), count(*) FILTER (WHERE state = 'running'),
			count(*) FILTER (WHERE `+isWaiting+` AND scheduled_at > $1), count(*) FILTER (WHERE state = 'discarded'),
			min(scheduled_at) FILTER (WHERE `+isDue+`)
		FROM river_job WHERE state IN ('available', 'scheduled', 'retryable', 'running', 'discarded') GROUP BY queue`,
		[]any{toRiverTime(now)}, func(rows *sql.Rows) error {
			var name string
			var d QueueDepth
			var oldest any
			err := rows.Scan(&name, &d.Due, &d.Running, &d.Later, &d.Failed, &oldest)
			if text, isText := oldest.(string); isText {
				oldest, err = time.Parse(time.DateTime, text[:min(len(text), len(riverTime))])
			}
			if since, isTime := oldest.(time.Time); isTime {
				d.OldestDueSeconds = max(now.Sub(since), 0).Round(time.Millisecond).Seconds()
			}
			depths[name] = d
			return err
		})
	if err != nil {
		return nil, fmt.Errorf("count the queued jobs: %w", err)
	}
	return depths, nil
}

// TroubledJobs returns the ids of the latest jobs that have failed for good, or
// wait for another attempt after an error.
func (s *Store) TroubledJobs(ctx context.Context, limit int) ([]int64, error) {
	return column[int64](ctx, s.reader, `
		SELECT id FROM river_job WHERE state IN ('available', 'retryable', 'discarded') AND attempt > 0 AND errors IS NOT NULL
		ORDER BY id DESC LIMIT $1`, limit)
}
