package store

import (
	"context"
	"database/sql"
	"slices"
	"time"
)

// An UnknownType counts the records of one type that a reader didn't know.
type UnknownType struct {
	Format  string
	Type    string
	Records int
}

// ReplaceUnknownTypes forgets what these logs had before, and saves what has
// been found in them, by log id. It belongs after SaveLogStamps in one transaction.
func (s *Store) ReplaceUnknownTypes(ctx context.Context, tx *sql.Tx, logIDs []string, found map[string][]UnknownType, readers string) error {
	for chunk := range slices.Chunk(logIDs, maxListArgs) {
		var p params
		query := `DELETE FROM unknown_types WHERE log_id IN ` + addList(&p, chunk)
		if _, err := tx.ExecContext(ctx, query, p...); err != nil {
			return err
		}
	}
	prepared, now := newBatchTx(tx), time.Now().UnixMilli()
	for _, id := range logIDs {
		for _, u := range found[id] {
			// Two types can be one after redaction.
			_, err := prepared.ExecContext(ctx, `
				INSERT INTO unknown_types (log_id, type, format, records, readers, read_at) VALUES ($1, $2, $3, $4, $5, $6)
				ON CONFLICT (log_id, type) DO UPDATE SET records = unknown_types.records + $4`,
				id, u.Type, u.Format, u.Records, readers, now)
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// UnknownTypes sums up the logs that these readers have read since a time,
// the commonest type first.
func (s *Store) UnknownTypes(ctx context.Context, readers string, since time.Time) (types []UnknownType, err error) {
	err = eachRow(ctx, s.reader, `
		SELECT format, type, CAST(sum(records) AS BIGINT) FROM unknown_types WHERE readers = $1 AND read_at >= $2
		GROUP BY format, type ORDER BY 3 DESC, format, type`,
		[]any{readers, since.UnixMilli()}, func(rows *sql.Rows) error {
			var u UnknownType
			err := rows.Scan(&u.Format, &u.Type, &u.Records)
			types = append(types, u)
			return err
		})
	return types, err
}
