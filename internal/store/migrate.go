package store

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"log/slog"

	"github.com/pressly/goose/v3"
	"github.com/riverqueue/river/rivermigrate"
)

//go:embed migrations/*.sql
var migrationFiles embed.FS

const versionTable = "vitals_schema"

// migrate brings River's tables and ours up to date. Neither migrator locks.
func (s *Store) migrate(ctx context.Context, create bool) error {
	files, err := fs.Sub(migrationFiles, "migrations")
	if err != nil {
		return err
	}
	dialect := goose.DialectSQLite3
	if _, ok := s.engine.(*postgres); ok {
		dialect = goose.DialectPostgres
	}
	ours, err := goose.NewProvider(dialect, s.writer, files, goose.WithTableName(versionTable), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	rivers, err := rivermigrate.New(s.driver, &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return err
	}

	stored, err := s.schemaVersion(ctx)
	switch known := int64(len(ours.ListSources())); {
	case err != nil:
		return err
	case stored > known:
		return fmt.Errorf("a newer vitals wrote this store (schema %d, this one knows %d); upgrade vitals", stored, known)
	case stored == 0 && !create:
		return ErrNoStore
	case stored == known:
		if check, err := rivers.Validate(ctx, nil); err != nil || check.OK {
			return err
		}
	}

	unlock, err := s.engine.lockSchema(ctx)
	if err != nil {
		return fmt.Errorf("lock the schema: %w", err)
	}
	defer unlock()
	if _, err := rivers.Migrate(ctx, rivermigrate.DirectionUp, nil); err != nil {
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
