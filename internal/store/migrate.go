package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"

	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/rivermigrate"
)

//go:embed migrations/*.sql
var migrationFiles embed.FS

const versionTable = "vitals_schema"

// A Schema says how a store stands to this version of vitals.
type Schema struct {
	Store string `json:"store"`
	// Stored is 0 where there is no store yet.
	Stored int64 `json:"schema"`
	Known  int64 `json:"known_schema"`
	// IsCurrent is false where opening the store would migrate it, or its queue.
	IsCurrent bool `json:"current"`
}

// Inspect connects to a store and changes nothing. It fails where Open would refuse the store.
func Inspect(ctx context.Context, at Location) (Schema, error) {
	s, err := connect(ctx, at, false)
	if errors.Is(err, ErrNoStore) {
		return Schema{Store: (&sqlite{dir: at.Dir}).String(), Known: knownSchema()}, nil
	} else if err != nil {
		return Schema{}, err
	}
	defer s.Close()
	schema, err := s.schema(ctx)
	if err != nil {
		return schema, fmt.Errorf("open %s: %w", s.engine, err)
	}
	return schema, nil
}

func knownSchema() int64 { return int64(len(must(migrationFiles.ReadDir("migrations")))) }

func (s *Store) schema(ctx context.Context) (schema Schema, err error) {
	schema = Schema{Store: s.String(), Known: knownSchema()}
	if schema.Stored, err = s.schemaVersion(ctx); err != nil || schema.Stored < schema.Known {
		return schema, err
	} else if schema.Stored > schema.Known {
		return schema, fmt.Errorf("a newer vitals wrote this store (schema %d, this one knows %d); upgrade vitals", schema.Stored, schema.Known)
	}
	tx, err := s.reader.BeginTx(ctx, nil) // River's own would wait for SQLite's lock for writing
	if err != nil {
		return schema, err
	}
	defer tx.Rollback() //nolint:errcheck // it has only read
	check, err := s.queueMigrator().ValidateTx(ctx, tx, nil)
	schema.IsCurrent = err == nil && check.OK
	return schema, err
}

func (s *Store) queueMigrator() *rivermigrate.Migrator[*sql.Tx] {
	return must(rivermigrate.New(s.driver, &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)}))
}

// migrate brings River's tables and ours up to date. Neither migrator locks.
func (s *Store) migrate(ctx context.Context, create bool) error {
	switch schema, err := s.schema(ctx); {
	case err != nil || schema.IsCurrent:
		return err
	case schema.Stored == 0 && !create:
		return ErrNoStore
	}
	dialect := goose.DialectSQLite3
	if _, ok := s.engine.(*postgres); ok {
		dialect = goose.DialectPostgres
	}
	ours, err := goose.NewProvider(dialect, s.writer, must(fs.Sub(migrationFiles, "migrations")),
		goose.WithTableName(versionTable), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}

	unlock, err := s.engine.lockSchema(ctx)
	if err != nil {
		return fmt.Errorf("lock the schema: %w", err)
	}
	defer unlock()
	if _, err := s.queueMigrator().Migrate(ctx, rivermigrate.DirectionUp, nil); err != nil {
		return fmt.Errorf("migrate the queue: %w", err)
	}
	if _, err := ours.Up(ctx); err != nil {
		return fmt.Errorf("migrate: %w", err)
	}
	return nil
}

// schemaVersion doesn't ask goose, which would create its table.
func (s *Store) schemaVersion(ctx context.Context) (version int64, err error) {
	if found, err := s.engine.hasTable(ctx, versionTable); err != nil || !found {
		return 0, err
	}
	err = s.writer.QueryRowContext(ctx, `SELECT coalesce(max(version_id), 0) FROM `+versionTable).Scan(&version)
	return version, err
}
