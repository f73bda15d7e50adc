package testenv

import (
	"crypto/rand"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/vitals/vitals/internal/testenv/expect"
)

// Copy returns another place on the same server, with all that this one holds.
// No process may be using it. SQLite's files are copied as they are, so the
// copy of a store whose writer was killed has yet to recover.
func (d Database) Copy(t testing.TB) Database {
	t.Helper()
	twin := SQLite(t)
	if _, err := os.Stat(d.Root); err == nil {
		expect.NoError(t, os.CopyFS(twin.Root, os.DirFS(d.Root)))
	}
	if d.URL != "" {
		twin.URL = d.createBeside(t, d.name(t))
	}
	return twin
}

// Empty returns another place on the same server, with nothing in it.
func (d Database) Empty(t testing.TB) Database {
	t.Helper()
	empty := SQLite(t)
	if d.URL != "" {
		empty.URL = d.createBeside(t, "template0")
	}
	return empty
}

func (d Database) createBeside(t testing.TB, template string) (address string) {
	t.Helper()
	server, name := Database{URL: d.urlOf(t, "postgres")}, "vitals_test_"+strings.ToLower(rand.Text())
	server.Exec(t, "CREATE DATABASE "+name+" TEMPLATE "+template)
	t.Cleanup(func() { server.Exec(t, "DROP DATABASE "+name+" WITH (FORCE)") })
	return d.urlOf(t, name)
}

func (d Database) name(t testing.TB) string {
	address, err := url.Parse(d.URL)
	expect.NoError(t, err)
	return strings.TrimPrefix(address.Path, "/")
}

func (d Database) urlOf(t testing.TB, name string) string {
	address, err := url.Parse(d.URL)
	expect.NoError(t, err)
	address.Path = "/" + name
	return address.String()
}

// Remains returns what a killed process has left, to look at without tidying it.
func (d Database) Remains(t testing.TB) Database {
	t.Helper()
	if d.URL == "" {
		return d.Copy(t)
	}
	Await(t, "the end of its last statements", func() bool {
		return len(d.Rows(t, `SELECT pid FROM pg_stat_activity
			WHERE datname = current_database() AND backend_type = 'client backend' AND pid <> pg_backend_pid()`)) == 0
	})
	return d
}
