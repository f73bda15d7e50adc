// Package sqlitefile opens an agent's SQLite database to read it, also while
// the agent writes it.
package sqlitefile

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

// A DB is a database that is open for reading.
type DB struct {
	*sql.DB

	path string
	// unlocked describes the file as it was opened, where that was without locks.
	unlocked fs.FileInfo
}

// Open never writes to the file, though SQLite may create -wal and -shm beside
// it. It fails if probe does, which must make a query.
func Open(ctx context.Context, path string, probe func(context.Context, *sql.DB) error) (*DB, error) {
	path, err := filepath.Abs(path)
	if err == nil {
		path, err = filepath.EvalSymlinks(path) // the -wal is beside the real file
	}
	if err != nil {
		return nil, err
	}
	db := &DB{path: path}
	err = db.connect(ctx, "mode=ro&"+busyTimeout, probe)

	// In a read-only folder SQLite can't create those two. With no -wal there is
	// no writer, and the file has every row.
	if hasCode(err, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY) && isEmptyOrAbsent(path+"-wal") && isEmptyOrAbsent(path+"-journal") {
		if db.unlocked, err = os.Stat(path); err == nil {
			err = db.connect(ctx, "mode=ro&immutable=1", probe)
		}
	}
	return db, err
}

func (db *DB) connect(ctx context.Context, options string, probe func(context.Context, *sql.DB) error) (err error) {
	// A Windows path needs a slash before its drive letter.
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(db.path), "/"), RawQuery: options}
	if db.DB, err = sql.Open("sqlite", uri.String()); err != nil {
		return err
	}
	if err = probe(ctx, db.DB); err != nil {
		_ = db.Close()
	}
	return err
}

// CheckUnchanged stands in for the locks, should a writer come after all.
func (db *DB) CheckUnchanged() error {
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

// IsDamage reports whether err says that a part of the file is corrupt.
func IsDamage(err error) bool { return hasCode(err, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB) }

// WithHint adds what to try to an error of SQLite.
func WithHint(err error) error {
	switch {
	case IsDamage(err):
		return fmt.Errorf("the database is damaged; restore it from a backup: %w", err)
	case hasCode(err, sqlite3.SQLITE_BUSY):
		return fmt.Errorf("another program keeps the database locked; try again: %w", err)
	case hasCode(err, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY):
		return fmt.Errorf("SQLite needs the -wal and -shm files beside the database; copy them all to a writable folder: %w", err)
	}
	return err
}
