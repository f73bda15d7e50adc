package main

import (
	"io/fs"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/pipeline"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

// scan runs a scan that must succeed, and returns what it did.
func (u *user) scan(paths ...string) pipeline.ScanReport {
	u.t.Helper()
	return decode[pipeline.ScanReport](u.run(append([]string{"scan", "--json"}, paths...)...))
}

// stored returns every session in the store.
func (u *user) stored() []scored.Session {
	u.t.Helper()
	return u.run("list", "--json", "--subagents").sessions()
}

func (u *user) show(id string) scored.Detail {
	u.t.Helper()
	return decode[scored.Detail](u.run("show", "--json", id))
}

// rows returns what two stores of the same logs must agree on.
func (u *user) rows() (rows []string) {
	u.t.Helper()
	for _, query := range []string{
		`SELECT * FROM sessions ORDER BY key`,
		`SELECT session_key, source, origin FROM transcripts ORDER BY 1`,
		`SELECT session_key, run_mode, revision, generation, score, band, scorer, weights FROM runs ORDER BY 1, 2`,
		`SELECT * FROM findings ORDER BY 1, 2, 3`,
		`SELECT * FROM logs ORDER BY 1`,
		`SELECT id, state FROM river_job WHERE state <> 'completed'`,
	} {
		rows = append(rows, u.db.Rows(u.t, query)...)
	}
	return rows
}

// walk visits root and everything below it.
func walk(t testing.TB, root string, visit func(path string, info fs.FileInfo)) {
	t.Helper()
	must(t, filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			visit(path, info)
		}
		return err
	}))
}
