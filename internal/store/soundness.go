package store

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
)

// CheckSoundness finds a SQLite file that is damaged, or that another process
// keeps locked. It reads the whole file. PostgreSQL looks after its own.
func (s *Store) CheckSoundness(ctx context.Context) error {
	if _, isFile := s.engine.(*sqlite); !isFile {
		return nil
	}
	var finding string
	if err := s.reader.QueryRowContext(ctx, `PRAGMA quick_check(1)`).Scan(&finding); err != nil {
		return err
	} else if finding != "ok" {
		return fmt.Errorf("the file is damaged: %s", strings.Join(strings.Fields(finding), " "))
	}
	return s.InTx(ctx, func(*sql.Tx) error { return nil }) // which takes the lock for writing
}
