// Package store keeps sessions, runs and the job queue in SQLite or
// PostgreSQL. It holds all of the SQL, each query written once for both.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/riverqueue/river/riverdriver"
)

// ErrNoStore says that nothing was ever stored at a location.
var ErrNoStore = errors.New("no store yet")

// ErrBadURL says that a location's URL is none of PostgreSQL's.
var ErrBadURL = errors.New("can't be parsed; check its port and options, and percent-encode the password")

// A Location says where the store is.
type Location struct {
	Dir string // holds the SQLite file
	URL string // PostgreSQL's, which wins over Dir
	// Timeout bounds the wait for a connection or for another writer.
	Timeout time.Duration
	// Durable has SQLite sync each commit. Without it a power cut can lose the
	// last ones, which is harmless where their logs can be scanned again.
	Durable bool
}

// A Store is safe for concurrent use, also by several processes.
type Store struct {
	// On SQLite, writer has one connection: inside a transaction, use only
	// the transaction or reader.
	writer, reader *sql.DB
	driver         riverdriver.Driver[*sql.Tx]
	engine         engine
	file           fs.FileInfo // SQLite's, as it was opened
}

// An engine has the few things that the two databases do differently.
type engine interface {
	fmt.Stringer // names the database for people, without its password
	files() []string

	// lockSchema keeps other processes from migrating.
	lockSchema(ctx context.Context) (unlock func(), err error)
	// lockNames holds off transactions that lock any of the same names.
	lockNames(ctx context.Context, tx *sql.Tx, names []string) error
	maxBatch() int
	hasTable(ctx context.Context, name string) (bool, error)

	// announce shows that a worker process lives, until it is withdrawn or dies.
	announce(ctx context.Context, worker string) (withdraw func(), err error)
	isAlive(ctx context.Context, db querier, worker string) (bool, error)

	// purge removes what is left on disk of deleted rows, as far as the engine can.
	purge(ctx context.Context) error
	close()
}

// Open opens the store, and creates or migrates it as needed.
func Open(ctx context.Context, at Location) (*Store, error) {
	return open(ctx, at, true)
}

// OpenExisting is Open for commands that only read. Where there is no store
// it creates nothing and returns ErrNoStore.
func OpenExisting(ctx context.Context, at Location) (*Store, error) {
	return open(ctx, at, false)
}

func open(ctx context.Context, at Location, create bool) (*Store, error) {
	s, err := connect(ctx, at, create)
	if err != nil {
		return nil, err
	}
	if err := s.migrate(ctx, create); err != nil {
		s.Close()
		return nil, fmt.Errorf("open %s: %w", s.engine, err)
	}
	if files := s.Files(); len(files) > 0 {
		s.file, _ = os.Stat(files[0]) // or there is nothing to compare with
	}
	return s, nil
}

func connect(ctx context.Context, at Location, create bool) (*Store, error) {
	if at.URL != "" {
		return openPostgres(ctx, at)
	}
	return openSQLite(at, create)
}

// String names the database for people, without its password.
func (s *Store) String() string { return s.engine.String() }

// Close releases the connections.
func (s *Store) Close() {
	_ = s.reader.Close()
	_ = s.writer.Close() // last, so that SQLite can fold its log into the file
	s.engine.close()
}

// Files lists the database's own files. Nothing else in the process may open
// them: closing any handle would drop SQLite's locks.
func (s *Store) Files() []string { return s.engine.files() }

// Driver returns River's driver for this database.
func (s *Store) Driver() riverdriver.Driver[*sql.Tx] { return s.driver }

// InTx runs work in a transaction, which commits unless work fails.
func (s *Store) InTx(ctx context.Context, work func(*sql.Tx) error) error {
	tx, err := s.writer.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // fails only after the commit
	if err := work(tx); err != nil {
		return err
	}
	if err := tx.Commit(); err != nil {
		return err
	}
	return s.checkFile()
}
