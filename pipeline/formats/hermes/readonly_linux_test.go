package hermes_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/vitals/vitals/internal/testenv/expect"
	"github.com/vitals/vitals/pipeline/formats"
	"github.com/vitals/vitals/scoring/session"
)

// inReadOnlyFolder returns the path of a copy of the fixture. Root may write
// anywhere, so the test's thread then uses files as an ordinary user.
func inReadOnlyFolder(t *testing.T, f *fixture) string {
	t.Helper()
	data := f.closedFile()
	if os.Geteuid() == 0 {
		const nobody = 65534
		runtime.LockOSThread() // for good: the thread ends with the test
		expect.NoError(t, syscall.Setfsuid(nobody))
		t.Cleanup(func() { expect.NoError(t, syscall.Setfsuid(0)) })
	}
	dir, err := os.MkdirTemp("", "readonly") //nolint:usetesting // t.TempDir is inside a folder of root's
	expect.NoError(t, err)
	t.Cleanup(func() {
		expect.NoError(t, os.Chmod(dir, 0o700))
		expect.NoError(t, os.RemoveAll(dir))
	})
	path := filepath.Join(dir, "state.db")
	expect.NoError(t, os.WriteFile(path, data, 0o600))
	expect.NoError(t, os.Chmod(dir, 0o500))
	return path
}

func TestDatabaseInAReadOnlyFolderIsRead(t *testing.T) {
	t.Parallel()
	path := inReadOnlyFolder(t, twoTurns(t))
	wantStory(t, readOne(t, path), afterTwoTurns()...)

	files, err := os.ReadDir(filepath.Dir(path))
	expect.NoError(t, err)
	expect.Equal(t, len(files), 1)
}

func TestWriteDuringAReadWithoutLocksIsNoticed(t *testing.T) {
	t.Parallel()
	f := twoTurns(t)
	f.start("later", nil)
	path := inReadOnlyFolder(t, f)

	_, err := formats.ReadFile(t.Context(), path, func(*session.Session) error { return os.Truncate(path, 1<<20) })
	if err == nil || !strings.Contains(err.Error(), "changed while it was read") {
		t.Fatalf("got %v, want the change reported", err)
	}
}
