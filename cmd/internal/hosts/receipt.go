package hosts

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"

	"github.com/vitals/vitals/internal/atomicfile"
)

// A receipt has what an installed file can't tell of itself. It holds digests,
// since a host's settings can hold keys.
type receipt struct {
	Written  string `json:"written"`
	Original string `json:"original"`
	// Created says that there was no file before, and Folders were made for it.
	Created bool     `json:"created"`
	Folders []string `json:"folders"`
}

func receiptPath(root, path string) string {
	return filepath.Join(root, "installed", digest([]byte(path))+".json")
}

// readReceipt returns an empty receipt for one that is missing or damaged.
func readReceipt(root, path string) (r receipt) {
	if data, err := os.ReadFile(receiptPath(root, path)); err != nil || json.Unmarshal(data, &r) != nil {
		return receipt{}
	}
	return r
}

func (r receipt) write(root, path string) error {
	data, err := json.Marshal(r)
	if err != nil {
		return err
	}
	return atomicfile.Write(receiptPath(root, path), data)
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return fmt.Sprintf("%x", sum[:16])
}
