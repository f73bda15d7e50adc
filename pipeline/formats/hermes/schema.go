package hermes

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
	"github.com/vitals/vitals/pipeline/formats/internal/sqlitefile"
)

// A schema is the set of columns, as "table.column". Most versions of Hermes add some.
type schema map[string]bool

// Many programs have tables of these names. Every state.db has these columns.
var ownColumns = []string{
	"sessions.id", "sessions.source", "sessions.started_at",
	"messages.id", "messages.session_id", "messages.role", "messages.content", "messages.tool_calls", "messages.timestamp",
}

func readSchema(ctx context.Context, db sqlitefile.Querier) (schema, error) {
	const query = `SELECT t.name || '.' || c.name FROM sqlite_master t, pragma_table_info(t.name) c
		WHERE t.type = 'table' AND t.rootpage > 0 AND t.name IN ('sessions', 'messages', 'system_prompts')`
	s := schema{}
	var column string
	if err := sqlitefile.EachRow(ctx, db, query, nil, []any{&column}, func() { s[column] = true }); err != nil {
		return nil, err
	}
	for _, column := range ownColumns {
		if !s[column] {
			return nil, logfile.ErrUnknownFormat
		}
	}
	return s, nil
}

// A column is read into a *string, *int, *int64, *float64 or *time.Time.
// Where it is NULL or absent, it reads as the zero value.
type column struct {
	name string
	into any
}

// selection returns a query for the columns of table, and where to scan them.
// The casts are there because SQLite lets any column hold any type.
func (s schema) selection(table string, columns []column) (query string, targets []any) {
	expressions := make([]string, len(columns))
	for i, c := range columns {
		source, kind, target := "NULL", "INTEGER", c.into
		if s[table+"."+c.name] {
			source = c.name
		}
		switch into := c.into.(type) {
		case *string:
			kind, target = "TEXT", (*validText)(into)
		case *time.Time:
			kind, target = "REAL", (*unixTime)(into)
		case *float64:
			kind = "REAL"
		}
		expressions[i], targets = fmt.Sprintf("CAST(coalesce(%s, '') AS %s)", source, kind), append(targets, target)
	}
	return "SELECT " + strings.Join(expressions, ", ") + " FROM " + table, targets
}

type validText string

func (t *validText) Scan(value any) error {
	text, _ := value.(string)
	*t = validText(strings.ToValidUTF8(text, "\ufffd"))
	return nil
}

type unixTime time.Time

func (t *unixTime) Scan(value any) error {
	seconds, _ := value.(float64)
	*t = unixTime(logfile.UnixTime(seconds))
	return nil
}
