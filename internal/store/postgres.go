package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
)

const minPoolSize = 12

type postgres struct{ pool *pgxpool.Pool }

func openPostgres(ctx context.Context, at Location) (*Store, error) {
	config, err := pgxpool.ParseConfig(at.URL)
	if err != nil { // its text can quote the password
		return nil, ErrBadURL
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = at.Timeout
	}
	if !strings.Contains(at.URL, "pool_max_conns") { // pgx's four would let one report starve the ingest
		config.MaxConns = max(config.MaxConns, minPoolSize)
	}
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	engine := &postgres{pool}
	if err := pool.Ping(ctx); err != nil {
		pool.Close()
		return nil, fmt.Errorf("connect to %s: %w; %s, or unset VITALS_DATABASE_URL to use SQLite", engine, innermost(err), adviceOn(err))
	}
	db := stdlib.OpenDBFromPool(pool)
	return &Store{writer: db, reader: db, driver: riverdatabasesql.NewWithPgxListener(db, pool), engine: engine}, nil
}

// adviceOn says what to do about a failure to connect.
func adviceOn(err error) string {
	const noSuchDatabase, loginRefused = "3D000", "28"
	switch refusal, answered := errors.AsType[*pgconn.PgError](err); {
	case answered && refusal.Code == noSuchDatabase:
		return "create it with createdb"
	case answered && strings.HasPrefix(refusal.Code, loginRefused):
		return "check the user and the password in the URL"
	}
	return "check that it runs"
}

// innermost drops pgx's account of each address and TLS mode that it tried.
func innermost(err error) error {
	for {
		switch wrapper := err.(type) { //nolint:errorlint // this walks the chain itself
		case interface{ Unwrap() []error }:
			err = wrapper.Unwrap()[len(wrapper.Unwrap())-1]
		case interface{ Unwrap() error }:
			if wrapper.Unwrap() == nil {
				return err
			}
			err = wrapper.Unwrap()
		default:
			return err
		}
	}
}

func (e *postgres) String() string {
	config := e.pool.Config().ConnConfig
	return fmt.Sprintf("PostgreSQL at %s:%d/%s", config.Host, config.Port, config.Database)
}

func (*postgres) files() []string { return nil }

func lockID(name string) int64 {
	sum := fnv.New64a()
	sum.Write([]byte("vitals/" + name))
	return int64(sum.Sum64() >> 1)
}

// holdLock takes an advisory lock on a connection of its own, so the lock ends
// when the process does.
func (e *postgres) holdLock(ctx context.Context, name string) (*pgx.Conn, error) {
	conn, err := pgx.ConnectConfig(ctx, e.pool.Config().ConnConfig)
	if err != nil {
		return nil, err
	}
	if _, err := conn.Exec(ctx, `SELECT pg_advisory_lock($1)`, lockID(name)); err != nil {
		_ = conn.Close(ctx)
		return nil, err
	}
	return conn, nil
}

func (e *postgres) lockSchema(ctx context.Context) (func(), error) {
	conn, err := e.holdLock(ctx, "schema")
	if err != nil {
		return nil, err
	}
	return func() { _ = conn.Close(ctx) }, nil
}

func (*postgres) lockNames(ctx context.Context, tx *sql.Tx, names []string) error {
	ids := make([]int64, len(names))
	for i, name := range names {
		ids[i] = lockID(name)
	}
	slices.Sort(ids) // one order for everyone, so no deadlock
	_, err := tx.ExecContext(ctx, `SELECT pg_advisory_xact_lock(id) FROM unnest($1::bigint[]) AS id`, ids)
	return err
}

// maxBatch leaves room in the table of locks, which all of a server's clients share.
func (*postgres) maxBatch() int { return 400 }

func (e *postgres) hasTable(ctx context.Context, name string) (found bool, err error) {
	err = e.pool.QueryRow(ctx, `SELECT to_regclass($1) IS NOT NULL`, name).Scan(&found)
	return found, err
}

func (e *postgres) announce(ctx context.Context, worker string) (func(), error) {
	conn, err := e.holdLock(ctx, "worker/"+worker)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	done := make(chan struct{})
	go func() {
		defer close(done)
		e.keepLock(ctx, conn, "worker/"+worker)
	}()
	return func() { cancel(); <-done }, nil
}

// keepLock takes the lock again whenever its connection is lost, until ctx ends.
func (e *postgres) keepLock(ctx context.Context, conn *pgx.Conn, name string) {
	for ctx.Err() == nil {
		if conn != nil {
			_, _ = conn.WaitForNotification(ctx) // none comes: this waits for the end of the connection
			_ = conn.Close(context.WithoutCancel(ctx))
		}
		var err error
		if conn, err = e.holdLock(ctx, name); err != nil {
			select {
			case <-ctx.Done():
			case <-time.After(200 * time.Millisecond):
			}
		}
	}
	if conn != nil {
		_ = conn.Close(context.WithoutCancel(ctx))
	}
}

func (*postgres) isAlive(ctx context.Context, db querier, worker string) (bool, error) {
	free, err := column[bool](ctx, db, `SELECT pg_try_advisory_xact_lock_shared($1)`, lockID("worker/"+worker))
	return err == nil && !free[0], err
}

// purge leaves that to autovacuum.
func (*postgres) purge(context.Context) error { return nil }

func (e *postgres) close() { e.pool.Close() }
