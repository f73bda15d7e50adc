package sqlitefile

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"

	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
	"github.com/vitals/vitals/scoring/session"
)

// A Layout says how an agent keeps sessions in its database.
type Layout struct {
	// Columns holds, as "table.column", those that tell the agent's database
	// from another program's.
	Columns []string
	// List is the query for the ids of all sessions.
	List string
	// Load returns one session, or nil if it is empty or has been deleted.
	Load func(ctx context.Context, tx *sql.Tx, id string, unknown func(typeName string)) (*session.Session, error)
}

// Read emits each session as it was at one moment. It holds no transaction
// while emit runs: an open one would keep the agent from trimming its
// write-ahead log.
func (l *Layout) Read(ctx context.Context, path string, emit logfile.Emit, unknown func(string)) error {
	db, err := Open(ctx, path, l.recognise)
	if err != nil {
		return WithHint(err)
	}
	defer db.Close()
	var (
		ids []string
		id  sql.NullString
	)
	if err := EachRow(ctx, db, l.List, nil, []any{&id}, func() { ids = append(ids, id.String) }); err != nil {
		return fmt.Errorf("list sessions: %w", WithHint(err))
	}

	var damage error // a damaged page costs only the sessions on it
	for _, id := range ids {
		s, err := l.load(ctx, db, id, unknown)
		if err = cmp.Or(db.CheckUnchanged(), err); err != nil {
			if err = fmt.Errorf("session %q: %w", id, WithHint(err)); !IsDamage(err) {
				return err
			}
			damage = cmp.Or(damage, err)
		} else if s != nil {
			if err := emit(s); err != nil {
				return err
			}
		}
	}
	return damage
}

func (l *Layout) recognise(ctx context.Context, db *sql.DB) error {
	found, err := columns(ctx, db)
	if err != nil {
		return err
	}
	for _, column := range l.Columns {
		if !found[column] {
			return logfile.ErrUnknownFormat
		}
	}
	return nil
}

func (l *Layout) load(ctx context.Context, db *DB, id string, unknown func(string)) (*session.Session, error) {
	tx, err := db.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return nil, err
	}
	defer func() { _ = tx.Rollback() }()
	return l.Load(ctx, tx, id, unknown)
}

// columns returns the set of columns, as "table.column". It leaves out views
// and virtual tables, since reading those runs what the file says.
func columns(ctx context.Context, q Querier) (map[string]bool, error) {
	const query = `SELECT t.name || '.' || c.name FROM sqlite_master t, pragma_table_info(t.name) c
		WHERE t.type = 'table' AND t.rootpage > 0`
	found := map[string]bool{}
	var column string
	err := EachRow(ctx, q, query, nil, []any{&column}, func() { found[column] = true })
	return found, err
}

// A Querier is a database or a transaction.
type Querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// EachRow scans each row of the query into targets, and then calls visit.
func EachRow(ctx context.Context, q Querier, query string, args, targets []any, visit func()) error {
	rows, err := q.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		visit()
	}
	return rows.Err()
}
