package hermes

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/vitals/vitals/pipeline/formats/internal/sqlitefile"
)

// A database is an open state.db.
type database struct {
	*sqlitefile.DB
	schema

	// unknown, if set, is told of each message of an unknown role.
	unknown func(role string)
}

func open(ctx context.Context, path string) (db *database, err error) {
	db = &database{}
	db.DB, err = sqlitefile.Open(ctx, path, func(ctx context.Context, opened *sql.DB) (err error) {
		db.schema, err = readSchema(ctx, opened)
		return err
	})
	return db, err
}

// withHint adds what to try to an error of SQLite.
func withHint(err error) error {
	if sqlitefile.IsDamage(err) {
		return fmt.Errorf(`the database is damaged; if it is Hermes', try "hermes sessions repair": %w`, err)
	}
	return sqlitefile.WithHint(err)
}
