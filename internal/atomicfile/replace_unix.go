//go:build unix

package atomicfile

import (
	"os"
	"path/filepath"
)

// replace syncs the folder too, or a power cut could bring the old file back.
func replace(draft, path string) error {
	if err := os.Rename(draft, path); err != nil {
		return err
	}
	if folder, err := os.Open(filepath.Dir(path)); err == nil {
		_ = folder.Sync() // not every file system can
		_ = folder.Close()
	}
	return nil
}
