package store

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
	"time"

	"github.com/gofrs/flock"
	"github.com/riverqueue/river/riverdriver/riversqlite"
	_ "modernc.org/sqlite" // registers the driver
)

const (
	databaseFile = "vitals.db"
	lockRetry    = 10 * time.Millisecond

	// Keys are digests, so one batch touches thousands of pages all over the
	// indexes. With the defaults, each would be read and written several times.
	writerCache     = "_pragma=cache_size(-8192)" // KiB
	checkpointPages = "_pragma=wal_autocheckpoint(10000)"
)

type sqlite struct {
	dir    string
	writer *sql.DB
}

func openSQLite(at Location, create bool) (*Store, error) {
	path := filepath.Join(at.Dir, databaseFile)
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) && !create {
		return nil, ErrNoStore
	} else if err != nil {
		if err := createPrivate(path); err != nil {
			return nil, fmt.Errorf("create the store: %w; set VITALS_HOME to a folder that you can write", err)
		}
	}

	wait := fmt.Sprintf("_pragma=busy_timeout(%d)", at.Timeout.Milliseconds())
	sync := "_pragma=synchronous(NORMAL)"
	if at.Durable {
		sync = "_pragma=synchronous(FULL)"
	}
	// secure_delete: what stricter redaction replaces must not linger in free pages.
	writer, err := sql.Open("sqlite", dsn(path, wait, sync, "_txlock=immediate", "_pragma=foreign_keys(1)", "_pragma=secure_delete(1)", writerCache, checkpointPages))
	if err != nil {
		return nil, err
	}
	writer.SetMaxOpenConns(1)
	reader, err := sql.Open("sqlite", dsn(path, wait, "mode=ro"))
	if err != nil {
		return nil, err
	}
	return &Store{writer: writer, reader: reader, driver: restfulDriver{riversqlite.New(writer)}, engine: &sqlite{at.Dir, writer}}, nil
}

// createPrivate makes the file before SQLite does, whose files anyone can
// read. The -wal and -shm files inherit its mode.
func createPrivate(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	closeToOthers(filepath.Dir(path))
	return file.Close()
}

// closeToOthers is for a state root that a person has made with mkdir. A folder
// that holds anything for other users is not vitals' alone, and stays as it is.
func closeToOthers(dir string) {
	isShared := func(entry fs.DirEntry) bool {
		info, err := entry.Info()
		return err == nil && info.Mode().Perm()&0o077 != 0 && entry.Name() != "config.toml"
	}
	entries, err := os.ReadDir(dir)
	if info, _ := os.Stat(dir); err == nil && info != nil && info.Mode()&(fs.ModeSticky|fs.ModeSetgid) == 0 && !slices.ContainsFunc(entries, isShared) {
		_ = os.Chmod(dir, 0o700) // or doctor tells
	}
}

func dsn(path string, parameters ...string) string {
	path = "/" + strings.TrimPrefix(filepath.ToSlash(path), "/") // a drive letter needs the slash too
	return (&url.URL{Scheme: "file", Path: path, RawQuery: strings.Join(parameters, "&")}).String()
}

func (e *sqlite) String() string { return filepath.Join(e.dir, databaseFile) }

func (e *sqlite) files() []string {
	return []string{e.String(), e.String() + "-wal", e.String() + "-shm"}
}

func (e *sqlite) lockSchema(ctx context.Context) (func(), error) {
	lock := flock.New(filepath.Join(e.dir, "schema.lock"))
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return nil, err
	}
	unlock := func() { _ = lock.Close() }
	// The mode is kept in the file. Two processes that set it at once can
	// fail without waiting, so it is set here and not on each connection.
	if _, err := e.writer.ExecContext(ctx, `PRAGMA journal_mode = WAL`); err != nil {
		unlock()
		return nil, err
	}
	return unlock, nil
}

// lockNames has nothing to do: a transaction already excludes all others.
func (*sqlite) lockNames(context.Context, *sql.Tx, []string) error { return nil }

func (*sqlite) maxBatch() int { return 1000 }

func (e *sqlite) hasTable(ctx context.Context, name string) (found bool, err error) {
	err = e.writer.QueryRowContext(ctx, `SELECT count(*) > 0 FROM sqlite_master WHERE name = $1`, name).Scan(&found)
	return found, err
}

func (e *sqlite) workerLock(worker string) *flock.Flock {
	return flock.New(filepath.Join(e.dir, "worker-"+filepath.Base(worker)+".lock"))
}

func (e *sqlite) announce(ctx context.Context, worker string) (func(), error) {
	e.removeDeadLocks(ctx)
	lock := e.workerLock(worker)
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return nil, err
	}
	return func() { release(lock) }, nil
}

func (e *sqlite) isAlive(_ context.Context, _ querier, worker string) (bool, error) {
	lock := e.workerLock(worker)
	free, err := lock.TryLock()
	if free {
		release(lock)
	}
	return !free, err
}

// removeDeadLocks tidies up after workers that were killed while idle.
func (e *sqlite) removeDeadLocks(ctx context.Context) {
	entries, _ := os.ReadDir(e.dir)
	for _, entry := range entries {
		worker, isLock := strings.CutPrefix(strings.TrimSuffix(entry.Name(), ".lock"), "worker-")
		// A young file may be a worker's that is about to lock it.
		if info, err := entry.Info(); isLock && err == nil && time.Since(info.ModTime()) > time.Minute {
			_, _ = e.isAlive(ctx, nil, worker)
		}
	}
}

func release(lock *flock.Flock) {
	_ = lock.Close()
	_ = os.Remove(lock.Path())
}

func (e *sqlite) purge(ctx context.Context) error {
	_, err := e.writer.ExecContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`)
	return err
}

func (*sqlite) close() {}
