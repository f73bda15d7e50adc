package store

import (
	"context"
	"database/sql"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// maxListArgs keeps a list of parameters short: SQLite binds long ones in
// quadratic time.
const maxListArgs = 200

type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// A batchTx is a transaction that prepares each statement once. For a small
// session, SQLite takes longer to parse a statement than to run it.
type batchTx struct {
	tx         *sql.Tx
	statements map[string]*sql.Stmt // closed with the transaction
}

func newBatchTx(tx *sql.Tx) batchTx { return batchTx{tx, map[string]*sql.Stmt{}} }

// forBatch returns the context for a transaction's many short statements.
// SQLite's driver starts a goroutine for each one that can be cancelled. There
// they wait for nothing, and cancelling still ends the transaction.
func (s *Store) forBatch(ctx context.Context) context.Context {
	if _, isSQLite := s.engine.(*sqlite); isSQLite {
		return context.WithoutCancel(ctx)
	}
	return ctx
}

func (b batchTx) prepare(ctx context.Context, query string) (statement *sql.Stmt, err error) {
	if b.statements[query] == nil {
		b.statements[query], err = b.tx.PrepareContext(ctx, query)
	}
	return b.statements[query], err
}

func (b batchTx) ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error) {
	statement, err := b.prepare(ctx, query)
	if err != nil {
		return nil, err
	}
	return statement.ExecContext(ctx, args...)
}

func (b batchTx) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	statement, err := b.prepare(ctx, query)
	if err != nil {
		return nil, err
	}
	return statement.QueryContext(ctx, args...)
}

// eachRow runs a query and calls visit for each row.
func eachRow(ctx context.Context, db querier, query string, args []any, visit func(*sql.Rows) error) error {
	rows, err := db.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := visit(rows); err != nil {
			return err
		}
	}
	return rows.Err()
}

// column returns the values of a query with one column.
func column[T any](ctx context.Context, db querier, query string, args ...any) ([]T, error) {
	var values []T
	err := eachRow(ctx, db, query, args, func(rows *sql.Rows) error {
		values = append(values, *new(T))
		return rows.Scan(&values[len(values)-1])
	})
	return values, err
}

// params collects the arguments of a query that is being put together.
type params []any

// add returns the placeholder for value.
func (p *params) add(value any) string {
	*p = append(*p, value)
	return "$" + strconv.Itoa(len(*p))
}

// addList returns the placeholders for values, in brackets.
func addList[T any](p *params, values []T) string {
	marks := make([]string, len(values))
	for i, value := range values {
		marks[i] = p.add(value)
	}
	return "(" + strings.Join(marks, ", ") + ")"
}

func toMillis(t *time.Time) *int64 {
	if t == nil {
		return nil
	}
	return new(t.UnixMilli())
}

// A millis scans a time column into a time.Time or a *time.Time.
type millis func(time.Time)

func intoTime(field *time.Time) millis          { return func(t time.Time) { *field = t } }
func intoOptionalTime(field **time.Time) millis { return func(t time.Time) { *field = &t } }

func (set millis) Scan(value any) error {
	var number sql.NullInt64
	err := number.Scan(value)
	if number.Valid {
		set(time.UnixMilli(number.Int64).UTC())
	}
	return err
}

// A fromJSON scans a column of JSON. NULL leaves its target as it is.
type fromJSON struct{ target any }

func (j fromJSON) Scan(value any) error {
	var text sql.NullString
	if err := text.Scan(value); err != nil || !text.Valid {
		return err
	}
	return json.Unmarshal([]byte(text.String), j.target)
}

// toJSON returns a column's value, which is NULL for nil.
func toJSON(value any) (sql.NullString, error) {
	text, err := json.Marshal(value, json.Deterministic(true), json.FormatNilMapAsNull(true), jsontext.AllowInvalidUTF8(true))
	return sql.NullString{String: string(text), Valid: string(text) != "null"}, err
}
