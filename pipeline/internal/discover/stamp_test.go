package discover

import (
	"os"
	"path/filepath"
	"testing"
)

func TestStampOfAnOpenCodeSessionCoversItsMessages(t *testing.T) {
	t.Parallel()
	storage := t.TempDir()
	seen := map[string]bool{}
	for _, file := range [][2]string{
		{"session/p/ses_1.json", "{}"}, {"message/ses_1/msg_1.json", "{}"}, {"message/ses_1/msg_1.json", `{"finish":"stop"}`},
	} {
		path := filepath.Join(storage, file[0])
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(file[1]), 0o600); err != nil {
			t.Fatal(err)
		}
		finder := NewFinder(nil, func(_ string, err error) { t.Error(err) })
		finder.AddPlace(filepath.Join(storage, "session"), nil)
		if seen[finder.Files[0].Stamp] {
			t.Errorf("the stamp is the same after writing %q", file)
		}
		seen[finder.Files[0].Stamp] = true
	}
}
