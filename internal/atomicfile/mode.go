package atomicfile

import (
	"io/fs"
	"os"
)

// WriteMode is Write for a file that isn't private. The file has 0600
// for a moment.
func WriteMode(path string, data []byte, mode fs.FileMode) error {
	if err := Write(path, data); err != nil {
		return err
	}
	return os.Chmod(path, mode)
}
