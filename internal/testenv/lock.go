package testenv

import "testing"

// Lock holds SQLite's lock for writing until unlock is called.
func (d Database) Lock(t testing.TB) (unlock func()) {
	t.Helper()
	db := d.connect(t)
	t.Cleanup(func() { _ = db.Close() })
	tx, err := db.BeginTx(t.Context(), nil)
	must(t, err)
	_, err = tx.ExecContext(t.Context(), `UPDATE sessions SET id = id`)
	must(t, err)
	return func() { must(t, tx.Rollback()) }
}
