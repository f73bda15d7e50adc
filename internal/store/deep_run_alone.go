package store

import (
	"context"
	"database/sql"

	"github.com/vitals/vitals/internal/scored"
)

// SaveDeepRunAlone is SaveDeepRun for a run that completes no job, such as a scripted one.
func (s *Store) SaveDeepRunAlone(ctx context.Context, of NewRun, run scored.Run) error {
	return s.InTx(ctx, func(tx *sql.Tx) error { return s.SaveDeepRun(ctx, tx, of, run) })
}
