package atomicfile

import (
	"errors"
	"os"
	"time"

	"golang.org/x/sys/windows"
)

// replace waits a little for a reader or a virus scanner: Windows renames
// nothing over a file that is open.
func replace(draft, path string) error {
	retry := time.NewTicker(20 * time.Millisecond)
	defer retry.Stop()
	for giveUp := time.Now().Add(2 * time.Second); ; <-retry.C {
		err := os.Rename(draft, path)
		isOpen := errors.Is(err, windows.ERROR_ACCESS_DENIED) || errors.Is(err, windows.ERROR_SHARING_VIOLATION)
		if !isOpen || time.Now().After(giveUp) {
			return err
		}
	}
}
