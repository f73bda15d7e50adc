package testenv

import (
	"context"
	"crypto/rand"
	"database/sql"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	_ "github.com/jackc/pgx/v5/stdlib" // registers the driver
	_ "modernc.org/sqlite"             // registers the driver

	"github.com/vitals/vitals/internal/testenv/expect"
)

const serverVariable = "VITALS_TEST_DATABASE_URL"

// A Database is an empty place for a store, which lasts as long as the test.
type Database struct {
	// Root is a state root that doesn't exist yet.
	Root string
	// URL is PostgreSQL's. It is empty for SQLite in Root.
	URL string
}

// OnBothEngines runs test on SQLite and on PostgreSQL, as parallel subtests.
func OnBothEngines(t *testing.T, test func(t *testing.T, db Database)) {
	t.Helper()
	for name, create := range map[string]func(testing.TB) Database{"sqlite": SQLite, "postgres": Postgres} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, create(t))
		})
	}
}

// SQLite returns a place for the default store.
func SQLite(t testing.TB) Database {
	t.Helper()
	return Database{Root: filepath.Join(t.TempDir(), "state")}
}

// Postgres creates a database on the server that VITALS_TEST_DATABASE_URL
// names. Without one it skips the test, or fails it in CI.
func Postgres(t testing.TB) Database {
	t.Helper()
	server := Database{URL: os.Getenv(serverVariable)}
	if server.URL == "" {
		Missing(t, "needs the URL of a PostgreSQL server in "+serverVariable)
	}
	address, err := url.Parse(server.URL)
	if err != nil {
		t.Fatal(serverVariable, "is not a URL")
	}
	name := "vitals_test_" + strings.ToLower(rand.Text())
	server.Exec(t, "CREATE DATABASE "+name)
	t.Cleanup(func() { server.Exec(t, "DROP DATABASE "+name+" WITH (FORCE)") })
	address.Path = "/" + name
	return Database{Root: SQLite(t).Root, URL: address.String()}
}

// Another returns a second empty place on the same engine.
func (d Database) Another(t testing.TB) Database {
	t.Helper()
	if d.URL != "" {
		return Postgres(t)
	}
	return SQLite(t)
}

// connect never creates SQLite's file: that is the store's job.
func (d Database) connect(t testing.TB) *sql.DB {
	t.Helper()
	driver, name := "pgx", d.URL
	if d.URL == "" {
		path := "/" + strings.TrimPrefix(filepath.ToSlash(filepath.Join(d.Root, "vitals.db")), "/")
		driver, name = "sqlite", (&url.URL{Scheme: "file", Path: path, RawQuery: "mode=rw&_pragma=busy_timeout(60000)"}).String()
	}
	db, err := sql.Open(driver, name)
	expect.NoError(t, err)
	return db
}

// Exec runs a statement behind the store's back.
func (d Database) Exec(t testing.TB, statement string, args ...any) {
	t.Helper()
	expect.NoError(t, d.Try(t, statement, args...))
}

// Try is Exec for a statement that may fail.
func (d Database) Try(t testing.TB, statement string, args ...any) error {
	t.Helper()
	db := d.connect(t)
	defer db.Close()
	_, err := db.ExecContext(context.Background(), statement, args...) // t's context has ended in a cleanup
	return err
}

// Rows returns the result of a query, a row's values joined by "|". A NULL is empty.
func (d Database) Rows(t testing.TB, query string, args ...any) []string {
	t.Helper()
	db := d.connect(t)
	defer db.Close()
	rows, err := db.QueryContext(t.Context(), query, args...)
	expect.NoError(t, err)
	defer rows.Close()
	columns, err := rows.Columns()
	expect.NoError(t, err)

	var lines []string
	for rows.Next() {
		targets, values := make([]any, len(columns)), make([]string, len(columns))
		for i := range targets {
			targets[i] = new(sql.NullString)
		}
		expect.NoError(t, rows.Scan(targets...))
		for i, target := range targets {
			values[i] = target.(*sql.NullString).String
		}
		lines = append(lines, strings.Join(values, "|"))
	}
	expect.NoError(t, rows.Err())
	return lines
}

// Tables lists the tables, River's included.
func (d Database) Tables(t testing.TB) []string {
	t.Helper()
	if d.URL != "" {
		return d.Rows(t, `SELECT tablename FROM pg_tables WHERE schemaname = current_schema()`)
	}
	if _, err := os.Stat(filepath.Join(d.Root, "vitals.db")); err != nil {
		return nil
	}
	return d.Rows(t, `SELECT name FROM sqlite_master WHERE type = 'table'`)
}
