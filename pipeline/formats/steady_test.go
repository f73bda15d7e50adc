package formats

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestALogMayOnlyGrowWhileItIsRead(t *testing.T) {
	t.Parallel()
	for later, want := range map[string]error{"head tail more": nil, "head": nil, "hea": errChanged, "HEAD tail": errChanged} {
		path := filepath.Join(t.TempDir(), "log")
		if err := os.WriteFile(path, []byte("head tail"), 0o600); err != nil {
			t.Fatal(err)
		}
		file, err := os.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		r := steady(file)
		head, err := io.ReadAll(io.LimitReader(r, 4))
		if err := errors.Join(err, os.WriteFile(path, []byte(later), 0o600)); err != nil {
			t.Fatal(err)
		}
		tail, err := io.ReadAll(r)
		if _ = file.Close(); !errors.Is(err, want) || err == nil && string(head)+string(tail) != later {
			t.Errorf("changed to %q: read %q and %q, with the error %v", later, head, tail, err)
		}
	}
}
