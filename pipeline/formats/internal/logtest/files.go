package logtest

import (
	"database/sql"
	"os"
	"path/filepath"
	"testing"

	_ "modernc.org/sqlite" // the driver

	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
	"github.com/vitals/vitals/scoring/session"
)

// WriteFile writes a file below root, and returns its path.
func WriteFile(t testing.TB, root, name, content string) string {
	t.Helper()
	path := filepath.Join(root, filepath.FromSlash(name))
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// Places returns a format's places in this environment, relative to home.
func Places(t testing.TB, format logfile.Format, home string, variables map[string]string) (paths []string) {
	t.Helper()
	for _, place := range format.Places(logfile.Env{Home: home, Getenv: func(name string) string { return variables[name] }}) {
		path, err := filepath.Rel(home, place.Path)
		if err != nil {
			t.Fatal(err)
		}
		paths = append(paths, filepath.ToSlash(path))
	}
	return paths
}

// A Database is a SQLite file whose writer stays open, as a running agent's does.
type Database struct {
	Path string

	t      testing.TB
	writer *sql.DB
}

// NewDatabase creates a database with a write-ahead log.
func NewDatabase(t testing.TB, schema string) *Database {
	t.Helper()
	path := filepath.Join(t.TempDir(), "agent.db")
	writer, err := sql.Open("sqlite", path+"?_pragma=journal_mode(wal)&_pragma=synchronous(off)")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = writer.Close() })
	writer.SetMaxOpenConns(1) // so that a transaction can span calls of Exec
	db := &Database{Path: path, t: t, writer: writer}
	db.Exec(schema)
	return db
}

// Exec runs a statement as the writer.
func (db *Database) Exec(statement string, args ...any) {
	db.t.Helper()
	if _, err := db.writer.ExecContext(db.t.Context(), statement, args...); err != nil {
		db.t.Fatal(err)
	}
}

// Sessions reads the database, which must have no record of an unknown type.
func (db *Database) Sessions(format logfile.Format) (sessions []*session.Session, err error) {
	err = format.ReadDatabase(db.t.Context(), db.Path, func(s *session.Session) error {
		sessions = append(sessions, s)
		return nil
	}, func(typeName string) { db.t.Errorf("unknown type %q", typeName) })
	return sessions, err
}
