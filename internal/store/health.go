package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"io"
	"net"
	"slices"

	"github.com/jackc/pgx/v5/pgconn"
	modernc "modernc.org/sqlite"
	sqlitecode "modernc.org/sqlite/lib"
)

// Ping returns nil if the database answers.
func (s *Store) Ping(ctx context.Context) error {
	var version int64
	return s.reader.QueryRowContext(ctx, `SELECT version FROM weights`).Scan(&version)
}

// IsAway reports whether err says that the database can't serve now, so that
// the same request may succeed later.
func IsAway(err error) bool {
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok && len(failure.Code) == 5 {
		// Connections, rollbacks, resources, shutdowns, and a primary that has become a replica.
		if slices.Contains([]string{"08", "40", "53", "57", "58"}, failure.Code[:2]) || failure.Code == "25006" {
			return true
		}
	}
	if failure, ok := errors.AsType[*modernc.Error](err); ok {
		passing := []int{sqlitecode.SQLITE_BUSY, sqlitecode.SQLITE_LOCKED, sqlitecode.SQLITE_FULL, sqlitecode.SQLITE_IOERR, sqlitecode.SQLITE_INTERRUPT}
		return slices.Contains(passing, failure.Code()&0xff)
	}
	_, unreachable := errors.AsType[*pgconn.ConnectError](err)
	_, cutOff := errors.AsType[net.Error](err) // a deadline is one too
	lost := []error{pgconn.ErrConnClosed, driver.ErrBadConn, sql.ErrConnDone, io.ErrUnexpectedEOF, io.EOF}
	return unreachable || cutOff || pgconn.SafeToRetry(err) || slices.ContainsFunc(lost, func(cause error) bool { return errors.Is(err, cause) })
}
