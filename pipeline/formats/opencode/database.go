package opencode

import (
	"context"
	"database/sql"
	"strconv"
	"strings"

	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
	"github.com/vitals/vitals/pipeline/formats/internal/sqlitefile"
	"github.com/vitals/vitals/scoring/session"
)

// The database also has a person's accounts, in tables that are never read.
var database = sqlitefile.Layout{
	Columns: []string{
		"session.id", "session.parent_id", "session.directory", "session.title", "session.time_created",
		"message.id", "message.session_id", "message.data", "part.id", "part.message_id", "part.session_id", "part.data",
	},
	List: "SELECT id FROM session ORDER BY time_created, id",
	Load: load,
}

// load sorts in memory. ORDER BY could spill a long transcript, unredacted,
// into a temporary file.
func load(ctx context.Context, tx *sql.Tx, id string, unknown func(string)) (*session.Session, error) {
	var (
		r                      record
		key, messageID         text
		parentID, dir, title   text
		created                text
		data                   sql.RawBytes
		indexOfMessage, ofThis = map[text]int{}, []any{id}
	)
	const sessionQuery = "SELECT id, parent_id, directory, title, time_created FROM session WHERE id = ?"
	err := sqlitefile.EachRow(ctx, tx, sessionQuery, ofThis, []any{&key, &parentID, &dir, &title, &created}, func() {
		r.header = header{ID: string(key), ParentID: string(parentID), Dir: string(dir), Title: string(title)}
		milliseconds, _ := strconv.ParseFloat(string(created), 64) // 0 is no time
		r.Time.Created.At = logfile.UnixTime(milliseconds)
	})
	if err != nil || r.ID == "" {
		return nil, err
	}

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

	// Recent versions have a second table for messages, which they leave empty.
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
