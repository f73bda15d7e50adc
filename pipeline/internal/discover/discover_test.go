package discover_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/vitals/vitals/internal/testenv/script"
	"github.com/vitals/vitals/pipeline/internal/discover"
)

// inTree moves into a new folder with these files.
func inTree(t *testing.T, files ...string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for _, file := range files {
		script.WriteFile(t, file, "{}")
	}
}

func link(t *testing.T, target, name string) {
	t.Helper()
	if err := os.Symlink(target, name); err != nil {
		t.Skip("needs symbolic links:", err)
	}
}

// find returns the paths that were found, a named one with "!" and a failed one with "?".
func find(exclude []string, add func(*discover.Finder)) []string {
	var found []string
	finder := discover.NewFinder(exclude, func(path string, _ error) { found = append(found, path+"?") })
	add(finder)
	for _, file := range finder.Files {
		found = append(found, filepath.ToSlash(file.Path)+map[bool]string{true: "!"}[file.Named])
	}
	return found
}

func adding(paths ...string) func(*discover.Finder) {
	return func(f *discover.Finder) {
		for _, path := range paths {
			f.Add(path)
		}
	}
}

func want(t *testing.T, got []string, paths ...string) {
	t.Helper()
	if diff := cmp.Diff(paths, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func TestEachFileIsFoundOnceHoweverManyWaysLeadToIt(t *testing.T) {
	inTree(t, "logs/a", "logs/deep/b", "logs/.git/config", "logs/node_modules/c")
	link(t, "..", "logs/deep/loop")
	link(t, "a", "logs/twin")
	link(t, "nowhere", "logs/broken")
	want(t, find(nil, adding("logs", "-", "logs/deep", "logs/twin", "-", "gone")), "gone?", "logs/a!", "logs/deep/b", "-!")
}

func TestPlaceMayBeAbsentAndGivesOnlyItsLogs(t *testing.T) {
	inTree(t, "agent/auth.json", "agent/p/s.jsonl")
	want(t, find(nil, func(f *discover.Finder) {
		f.AddPlace("absent", nil)
		f.AddPlace("agent", []string{"*.jsonl"})
	}), "agent/p/s.jsonl")
}

func TestExcludedFolderIsKnownByAnyNameAndEnteredOnlyIfNamed(t *testing.T) {
	inTree(t, "home/log", "home/state/demo")
	link(t, "home/state", "alias")
	link(t, "state", "home/shortcut")
	want(t, find([]string{"alias"}, adding("home")), "home/log")
	want(t, find([]string{"alias"}, adding("home", "home/state")), "home/log", "home/state/demo")
}
