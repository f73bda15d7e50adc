package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	modernc "modernc.org/sqlite"
	sqlitecode "modernc.org/sqlite/lib"
)

// errGone keeps SQLite from acknowledging what it writes to a deleted file.
var errGone = errors.New("the store was deleted or replaced while in use; start vitals again")

// Ping returns nil if the database answers.
func (s *Store) Ping(ctx context.Context) error {
	if err := s.checkFile(); err != nil {
		return err
	}
	var version int64
	return s.reader.QueryRowContext(ctx, `SELECT version FROM weights`).Scan(&version)
}

func (s *Store) checkFile() error {
	if s.file == nil {
		return nil
	}
	if now, err := os.Stat(s.String()); errors.Is(err, os.ErrNotExist) || err == nil && !os.SameFile(s.file, now) {
		return fmt.Errorf("%s: %w", s, errGone)
	}
	return nil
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
	if _, ok := errors.AsType[*modernc.Error](err); ok {
		return IsLocked(err) || IsFull(err) || hasSQLiteCode(err, sqlitecode.SQLITE_INTERRUPT)
	}
	_, unreachable := errors.AsType[*pgconn.ConnectError](err)
	_, cutOff := errors.AsType[net.Error](err) // a deadline is one too
	lost := []error{pgconn.ErrConnClosed, driver.ErrBadConn, sql.ErrConnDone, io.ErrUnexpectedEOF, io.EOF, errGone}
	return unreachable || cutOff || pgconn.SafeToRetry(err) || slices.ContainsFunc(lost, func(cause error) bool { return errors.Is(err, cause) })
}

// IsFull reports whether err says that the database's disk takes no more. SQLite
// can't always tell that from a disk that fails.
func IsFull(err error) bool {
	const diskFull = "53100"
	failure, ok := errors.AsType[*pgconn.PgError](err)
	return ok && failure.Code == diskFull || hasSQLiteCode(err, sqlitecode.SQLITE_FULL, sqlitecode.SQLITE_IOERR)
}

// IsLocked reports whether err says that another process kept SQLite's lock for too long.
func IsLocked(err error) bool {
	return hasSQLiteCode(err, sqlitecode.SQLITE_BUSY, sqlitecode.SQLITE_LOCKED)
}

// IsReadOnly reports whether err says that SQLite may not write its files.
func IsReadOnly(err error) bool {
	return hasSQLiteCode(err, sqlitecode.SQLITE_READONLY, sqlitecode.SQLITE_CANTOPEN, sqlitecode.SQLITE_PERM)
}

func hasSQLiteCode(err error, codes ...int) bool {
	failure, ok := errors.AsType[*modernc.Error](err)
	return ok && slices.Contains(codes, failure.Code()&0xff)
}

// Persist calls do, and again while the database is away, until ctx ends. It
// doesn't wait for somebody to clear a full disk.
func Persist(ctx context.Context, do func() error) error {
	for {
		err := do()
		if err == nil || !IsAway(err) || IsFull(err) {
			return err
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(time.Second):
		}
	}
}
