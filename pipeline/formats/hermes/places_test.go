package hermes

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
)

func envWith(variables map[string]string) logfile.Env {
	return logfile.Env{Home: "/me", Getenv: func(name string) string { return variables[name] }}
}

func TestRootFollowsHermesOwnRules(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ goos, variable, value, want string }{
		{"linux", "LOCALAPPDATA", "/local", "/me/.hermes"},
		{"linux", "HERMES_HOME", "/data", "/data"},
		{"linux", "HERMES_HOME", "/data/profiles/work/", "/data"},
		{"windows", "LOCALAPPDATA", "/local", "/local/hermes"},
		{"windows", "", "", "/me/AppData/Local/hermes"},
	} {
		if got := rootOf(envWith(map[string]string{c.variable: c.value}), c.goos); filepath.ToSlash(got) != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestSnapshotsAreAPlaceOnlyInAHomeWithNoDatabase(t *testing.T) {
	t.Parallel()
	root := filepath.Join(t.TempDir(), "[hermes]")
	at := func(path string) string { return filepath.Join(root, path) }
	for _, file := range []string{"state.db", "profiles/new/state.db", "profiles/old/config.yaml", "profiles/notes.txt"} {
		if err := os.MkdirAll(filepath.Dir(at(file)), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(at(file), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	want := []logfile.Place{
		{Path: at("state.db")},
		{Path: at("profiles/new/state.db")},
		{Path: at("profiles/old/state.db")},
		{Path: at("profiles/old/sessions"), Names: []string{"session_*.json"}},
	}
	if diff := cmp.Diff(want, places(envWith(map[string]string{"HERMES_HOME": at("profiles/old")}))); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}
