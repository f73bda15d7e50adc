package opencode

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
	"github.com/vitals/vitals/pipeline/formats/internal/sqlitefile"
	"github.com/vitals/vitals/scoring/session"
)

// The database also has a person's accounts, in tables that are never read.
var (
	partColumns = []string{
		"session.id", "session.parent_id", "session.directory", "session.title", "session.time_created",
		"message.id", "message.session_id", "message.data", "part.id", "part.message_id", "part.session_id", "part.data",
	}
	entryColumns = []string{
		"session_v2.id", "session_v2.parent_id", "session_v2.directory", "session_v2.title", "session_v2.time_created",
		"session_message.id", "session_message.session_id", "session_message.type", "session_message.seq", "session_message.data",
	}
	// Version 2 copies the sessions of version 1 to its own tables, and leaves the old ones.
	layouts = []sqlitefile.Layout{
		{Columns: slices.Concat(partColumns, entryColumns), List: "SELECT id FROM session_v2 UNION SELECT id FROM session", Load: loadEither},
		{Columns: entryColumns, List: "SELECT id FROM session_v2 ORDER BY time_created, id", Load: loadEntries},
		{Columns: partColumns, List: "SELECT id FROM session ORDER BY time_created, id", Load: loadParts},
	}
)

func readDatabase(ctx context.Context, path string, emit logfile.Emit, unknown func(string)) error {
	for i := range layouts {
		if err := layouts[i].Read(ctx, path, emit, unknown); !errors.Is(err, logfile.ErrUnknownFormat) {
			return err
		}
	}
	return logfile.ErrUnknownFormat
}

func loadEither(ctx context.Context, tx *sql.Tx, id string, unknown func(string)) (*session.Session, error) {
	if s, err := loadEntries(ctx, tx, id, unknown); s != nil || err != nil {
		return s, err
	}
	return loadParts(ctx, tx, id, unknown)
}

// loadHeader returns a record with no id if the table has no such session.
func loadHeader(ctx context.Context, tx *sql.Tx, table, id string) (r record, err error) {
	var key, parentID, dir, title, created text
	query := "SELECT id, parent_id, directory, title, time_created FROM " + table + " WHERE id = ?"
	err = sqlitefile.EachRow(ctx, tx, query, []any{id}, []any{&key, &parentID, &dir, &title, &created}, func() {
		r.header = header{ID: string(key), ParentID: string(parentID), Dir: string(dir), Title: string(title)}
		milliseconds, _ := strconv.ParseFloat(string(created), 64) // 0 is no time
		r.Time.Created.At = logfile.UnixTime(milliseconds)
	})
	return r, err
}

// loadEntries sorts in memory. ORDER BY could spill a long transcript,
// unredacted, into a temporary file.
func loadEntries(ctx context.Context, tx *sql.Tx, id string, unknown func(string)) (*session.Session, error) {
	r, err := loadHeader(ctx, tx, "session_v2", id)
	if err != nil || r.ID == "" {
		return nil, err
	}
	var (
		key, kind, seq text
		data           sql.RawBytes
	)
	const query = "SELECT id, type, seq, data FROM session_message WHERE session_id = ?"
	err = sqlitefile.EachRow(ctx, tx, query, []any{id}, []any{&key, &kind, &seq, &data}, func() {
		var e entry
		if logfile.Unmarshal(data, &e) != nil {
			r.damaged++
			return
		}
		e.ID, e.Type = string(key), string(kind)
		e.seq, _ = strconv.ParseInt(string(seq), 10, 64) // without it, the rows keep their order
		r.messages = append(r.messages, message{entry: e, Info: e.info()})
	})
	// Recent versions have a table for parts, which they leave empty.
	if tx.QueryRowContext(ctx, "SELECT type FROM session_part WHERE session_id = ?", id).Scan(&kind) == nil {
		unknown("session_part")
	}
	slices.SortStableFunc(r.messages, func(a, b message) int { return cmp.Compare(a.seq, b.seq) })
	return r.assemble(unknown), err
}

// loadParts reads a session of version 1, and sorts in memory too.
func loadParts(ctx context.Context, tx *sql.Tx, id string, unknown func(string)) (*session.Session, error) {
	r, err := loadHeader(ctx, tx, "session", id)
	if err != nil || r.ID == "" {
		return nil, err
	}
	var (
		key, messageID         text
		data                   sql.RawBytes
		indexOfMessage, ofThis = map[text]int{}, []any{id}
	)
	err = sqlitefile.EachRow(ctx, tx, "SELECT id, data FROM message WHERE session_id = ?", ofThis, []any{&key, &data}, func() {
		var m message
		if logfile.Unmarshal(data, &m.Info) != nil {
			r.damaged++
			return
		}
		m.Info.ID, indexOfMessage[key] = string(key), len(r.messages)
		r.messages = append(r.messages, m)
	})
	if err != nil {
		return nil, err
	}

	// The last releases of version 1 have version 2's table for messages, and leave it empty.
	if len(r.messages) == 0 && tx.QueryRowContext(ctx, "SELECT id FROM session_message WHERE session_id = ?", id).Scan(&key) == nil {
		unknown("session_message")
	}

	err = sqlitefile.EachRow(ctx, tx, "SELECT id, message_id, data FROM part WHERE session_id = ?", ofThis, []any{&key, &messageID, &data}, func() {
		var p part
		if logfile.Unmarshal(data, &p) != nil {
			r.damaged++
		} else if i, ok := indexOfMessage[messageID]; ok && p.isRead() {
			p.ID = string(key)
			r.messages[i].Parts = append(r.messages[i].Parts, p)
		}
	})
	r.messages.sort()
	return r.assemble(unknown), err
}

// text takes a column of any type, as SQLite allows, and NULL as empty.
type text string

func (t *text) Scan(value any) error {
	var column sql.NullString
	err := column.Scan(value)
	*t = text(strings.ToValidUTF8(column.String, "\ufffd"))
	return err
}
