//go:build unix

package atomicfile

import (
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func wantType(t *testing.T, path string, want fs.FileMode) {
	t.Helper()
	if info, err := os.Lstat(path); err != nil || info.Mode().Type() != want {
		t.Fatalf("%s was replaced (%v)", path, err)
	}
}

func TestALinkStaysAndItsTargetIsWritten(t *testing.T) {
	link, target := filepath.Join(t.TempDir(), "link"), filepath.Join(t.TempDir(), "target")
	if err := os.Symlink(target, link); err != nil {
		t.Fatal(err)
	}
	for _, content := range []string{"while it is absent", "and again"} {
		if err := Write(link, []byte(content)); err != nil {
			t.Fatal(err)
		}
		wantType(t, link, fs.ModeSymlink)
		if got, _ := os.ReadFile(target); string(got) != content {
			t.Errorf("the target has %q, want %q", got, content)
		}
	}
}

func TestAPipeStaysAndGetsTheContent(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	read := make(chan []byte, 1)
	go func() {
		content, _ := os.ReadFile(pipe)
		read <- content
	}()
	if err := Write(pipe, []byte("through")); err != nil {
		t.Fatal(err)
	}
	wantType(t, pipe, fs.ModeNamedPipe)
	if got := <-read; string(got) != "through" {
		t.Errorf("read %q", got)
	}
}
