package testenv

import (
	"testing"

	"github.com/vitals/vitals/internal/testenv/expect"
)

// Lock holds SQLite's lock for writing until unlock is called.
func (d Database) Lock(t testing.TB) (unlock func()) {
	t.Helper()
	db := d.connect(t)
	t.Cleanup(func() { _ = db.Close() })
	tx, err := db.BeginTx(t.Context(), nil)
	expect.NoError(t, err)
	_, err = tx.ExecContext(t.Context(), `UPDATE sessions SET id = id`)
	expect.NoError(t, err)
	return func() { expect.NoError(t, tx.Rollback()) }
}
