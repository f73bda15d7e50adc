package testenv

import (
	"errors"
	"testing"
	"time"

	"github.com/vitals/vitals/internal/testenv/expect"
)

// Stall makes every insert into table hang until release is called, so that a
// test can stop a process at that very point. On SQLite, the stalled process
// must be killed before the release.
func (d Database) Stall(t testing.TB, table string) (release func()) {
	t.Helper()
	if d.URL == "" { // there are no table locks, so a trigger counts for ever
		d.Exec(t, `CREATE TRIGGER stall BEFORE INSERT ON `+table+` BEGIN
			SELECT max(n) FROM (WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up) SELECT n FROM up);
		END`)
		return func() { d.Exec(t, `DROP TRIGGER stall`) }
	}
	db := d.connect(t)
	t.Cleanup(func() { _ = db.Close() })
	tx, err := db.BeginTx(t.Context(), nil)
	expect.NoError(t, err)
	_, err = tx.ExecContext(t.Context(), `LOCK TABLE `+table+` IN EXCLUSIVE MODE`)
	expect.NoError(t, err)
	return func() { expect.NoError(t, errors.Join(tx.Rollback(), db.Close())) }
}

// IsStalled reports whether a transaction is open and can't go on. On SQLite,
// any open write counts.
func (d Database) IsStalled(t testing.TB) bool {
	t.Helper()
	if d.URL == "" {
		return d.Try(t, `PRAGMA busy_timeout = 0; BEGIN IMMEDIATE; ROLLBACK`) != nil
	}
	return len(d.Rows(t, `SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'relation'`)) > 0
}

// Patience turns a hang into a failure. No test should come near it.
const Patience = 3 * time.Minute

// Await returns once happened reports true. It is for what another process
// does in a database or a folder, which sends no signal.
func Await(t testing.TB, what string, happened func() bool) {
	t.Helper()
	giveUp := time.After(Patience)
	for pause := time.Millisecond; !happened(); pause = min(pause+time.Millisecond, 100*time.Millisecond) {
		select {
		case <-time.After(pause):
		case <-giveUp:
			t.Fatal("gave up waiting for " + what)
		}
	}
}
