package hermes

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// Readers wait only while a log is recovered, or where there is none, as on NFS.
const busyTimeout = "_pragma=busy_timeout(10000)"

var errChanged = errors.New("the database changed while it was read; try again")

// A database is an open state.db.
type database struct {
	*sql.DB
	schema

	path string
	// unlocked describes the file as it was opened, where that was without locks.
	unlocked fs.FileInfo
	// unknown, if set, is told of each message of an unknown role.
	unknown func(role string)
}

// open never writes to the file, though SQLite may create -wal and -shm beside it.
func open(ctx context.Context, path string) (*database, error) {
	path, err := filepath.Abs(path)
	if err == nil {
		path, err = filepath.EvalSymlinks(path) // the -wal is beside the real file
	}
	if err != nil {
		return nil, err
	}
	db := &database{path: path}
	err = db.connect(ctx, "mode=ro&"+busyTimeout)

	// In a read-only folder SQLite can't create those two. With no -wal there is
	// no writer, and the file has every row.
	if hasCode(err, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY) && isEmptyOrAbsent(path+"-wal") && isEmptyOrAbsent(path+"-journal") {
		if db.unlocked, err = os.Stat(path); err == nil {
			err = db.connect(ctx, "mode=ro&immutable=1")
		}
	}
	return db, err
}

func (db *database) connect(ctx context.Context, options string) (err error) {
	// A Windows path needs a slash before its drive letter.
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(db.path), "/"), RawQuery: options}
	if db.DB, err = sql.Open("sqlite", uri.String()); err != nil {
		return err
	}
	if db.schema, err = readSchema(ctx, db.DB); err != nil {
		_ = db.Close()
	}
	return err
}

// checkUnchanged stands in for the locks, should a writer come after all.
func (db *database) checkUnchanged() error {
	if db.unlocked == nil {
		return nil
	}
	now, err := os.Stat(db.path)
	if err == nil && (now.Size() != db.unlocked.Size() || !now.ModTime().Equal(db.unlocked.ModTime())) {
		return errChanged
	}
	return err
}

func isEmptyOrAbsent(path string) bool {
	info, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist) || (err == nil && info.Size() == 0)
}

// hasCode reports whether err is SQLite's, with one of these primary codes.
func hasCode(err error, codes ...int) bool {
	failure, ok := errors.AsType[*sqlite.Error](err)
	return ok && slices.Contains(codes, failure.Code()&0xff)
}

func isDamage(err error) bool { return hasCode(err, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) }

// withHint adds what to try to an error of SQLite.
func withHint(err error) error {
	switch {
	case isDamage(err):
		return fmt.Errorf(`the database is damaged; if it is Hermes', try "hermes sessions repair": %w`, err)
	case hasCode(err, sqlite3.SQLITE_BUSY):
		return fmt.Errorf("another program keeps the database locked; try again: %w", err)
	case hasCode(err, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY):
		return fmt.Errorf("SQLite needs the -wal and -shm files beside the database; copy them all to a writable folder: %w", err)
	}
	return err
}
