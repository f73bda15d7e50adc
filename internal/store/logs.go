package store

import (
	"context"
	"database/sql"
	"maps"
	"slices"
)

// LogStamps returns the stamp that was saved for each of these logs, by id.
func (s *Store) LogStamps(ctx context.Context, ids []string) (map[string]string, error) {
	stamps := make(map[string]string, len(ids))
	for chunk := range slices.Chunk(ids, maxListArgs) {
		var p params
		query := `SELECT id, stamp FROM logs WHERE id IN ` + addList(&p, chunk)
		err := eachRow(ctx, s.reader, query, p, func(rows *sql.Rows) error {
			var id, stamp string
			err := rows.Scan(&id, &stamp)
			stamps[id] = stamp
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return stamps, nil
}

// SaveLogStamps records that these logs have been read. It belongs in the
// transaction that saves their last sessions, or in a later one.
func (s *Store) SaveLogStamps(ctx context.Context, tx *sql.Tx, stamps map[string]string) error {
	ctx, prepared := s.forBatch(ctx), newBatchTx(tx)
	for _, id := range slices.Sorted(maps.Keys(stamps)) { // one order for everyone, so no deadlock
		_, err := prepared.ExecContext(ctx, `INSERT INTO logs (id, stamp) VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET stamp = $2`, id, stamps[id])
		if err != nil {
			return err
		}
	}
	return nil
}
