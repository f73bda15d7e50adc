package hosts

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/vitals/vitals/internal/atomicfile"
)

// Apply makes the changes. If one fails, it takes back those before it.
func (p *Plan) Apply() error {
	for _, c := range p.Changes {
		if err := c.ready(); err != nil {
			return err
		}
	}
	folders := slices.Clone(p.Prune)
	for i, c := range p.Changes {
		if err := c.apply(p.Root); err != nil {
			return errors.Join(fmt.Errorf("change %s: %w", c.Path, err), takeBack(p.Changes[:i]))
		}
	}
	for _, step := range p.Steps {
		if err := step.Do(); err != nil { // earlier steps may build on the changes, so those stay
			return fmt.Errorf("%s %s: %w", step.Action, step.Path, err)
		}
	}
	for _, c := range p.Changes {
		if c.undoing {
			folders = append(folders, c.forget(p.Root)...)
		}
	}
	slices.SortFunc(folders, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, folder := range folders {
		if info, err := os.Lstat(folder); err == nil && info.IsDir() {
			_ = os.Remove(folder) // fails unless it is empty
		}
	}
	return nil
}

func takeBack(changes []Change) (err error) {
	for _, c := range slices.Backward(changes) {
		err = errors.Join(err, replace(c.Path, c.Before, c.oldMode))
	}
	return err
}

func (c Change) ready() error {
	now, err := ReadFile(c.Path)
	switch {
	case err != nil:
		return err
	case !sameContent(now, c.Before):
		return fmt.Errorf("%s has changed meanwhile; run the command again", c.Path)
	case c.After != nil && modeOf(c.Path, 0o200)&0o200 == 0: // a rename would get round that
		return fmt.Errorf("%s is read-only; make it writable, or make the change by hand", c.Path)
	}
	return nil
}

func (c Change) apply(root string) error {
	mode := modeOf(c.Path, c.mode)
	if !c.undoing {
		receipt := readReceipt(root, c.Path)
		// A file that is as vitals left it keeps the backup from before that.
		if c.Before == nil || receipt.Written != digest(c.Before) {
			receipt.Created, receipt.Original = c.Before == nil, digest(c.Before)
			if c.Backup != "" {
				if err := replace(c.Backup, c.Before, mode); err != nil {
					return fmt.Errorf("keep a backup: %w", err)
				}
			}
		}
		receipt.Written, receipt.Folders = digest(c.After), append(receipt.Folders, missingFolders(c.Path)...)
		if err := receipt.write(root, c.Path); err != nil {
			return err
		}
	}
	return replace(c.Path, c.After, mode|c.mode&0o111)
}

// forget drops the receipt of an undone change, and a backup that has nothing
// more to tell. It returns the folders that were made for the file.
func (c Change) forget(root string) []string {
	if backup, _ := ReadFile(c.Path + backupSuffix); backup != nil && sameContent(backup, c.After) {
		_ = os.Remove(c.Path + backupSuffix) // a spare copy does no harm
	}
	receipt := readReceipt(root, c.Path)
	_ = os.Remove(receiptPath(root, c.Path)) // a stale one matches no content
	return receipt.Folders
}

func (c Change) lacksExecuteBits() bool {
	return runtime.GOOS != "windows" && c.After != nil && c.mode&0o100 != 0 && modeOf(c.Path, c.mode)&0o100 == 0
}

func modeOf(path string, ifAbsent fs.FileMode) fs.FileMode {
	if info, err := os.Stat(path); err == nil {
		return info.Mode().Perm()
	}
	return ifAbsent
}

func missingFolders(path string) (folders []string) {
	for folder := filepath.Dir(path); folder != path; path, folder = folder, filepath.Dir(folder) {
		if _, err := os.Lstat(folder); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		folders = append(folders, folder)
	}
	return folders
}

// replace writes through a link, which stays as it is.
func replace(path string, content []byte, mode fs.FileMode) error {
	if content != nil {
		return atomicfile.WriteMode(path, content, mode)
	}
	target, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	return os.Remove(target)
}
