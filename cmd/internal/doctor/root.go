package doctor

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/vitals/vitals/cmd/internal/hosts"
	"github.com/vitals/vitals/internal/config"
)

func checkRoot(root string) hosts.Check {
	const name = "state root"
	if _, err := os.Stat(root); errors.Is(err, fs.ErrNotExist) {
		return hosts.Skip(name, root+" doesn't exist yet; \"vitals scan\" creates it")
	}
	probe, err := os.CreateTemp(root, ".doctor-")
	if err == nil {
		_, err = probe.WriteString("A full disk still takes an empty file.\n")
		err = errors.Join(err, probe.Close(), os.Remove(probe.Name()))
	}
	if err != nil {
		return hosts.Fail(name, fmt.Sprintf("%s can't be written: %v", root, err), "make it yours and free some space, or set VITALS_HOME to another folder")
	}
	return hosts.Pass(name, root)
}

// checkPermissions takes nil for settings that can't be read.
func checkPermissions(root string, settings *config.Settings) hosts.Check {
	const name = "permissions"
	if runtime.GOOS == "windows" {
		return hosts.Skip(name, "vitals doesn't read Windows' access lists")
	}
	var open []string
	// With the slash, a root that is a link is followed.
	err := filepath.WalkDir(root+"/", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		// A person makes config.toml, with whatever mode their editor likes.
		isHarmless := settings != nil && path == settings.File() && !settings.FileHoldsSecret()
		if info, err := entry.Info(); err == nil && info.Mode().Perm()&0o077 != 0 && info.Mode()&fs.ModeSymlink == 0 && !isHarmless {
			open = append(open, fmt.Sprintf("%s has the mode %04o", filepath.Clean(path), info.Mode().Perm()))
		}
		return nil
	})
	fix := "chmod -R go-rwx " + hosts.Quote(root)
	switch {
	case len(open) > 1:
		return hosts.Fail(name, fmt.Sprintf("%s, and %d more are open to other users", open[0], len(open)-1), fix)
	case len(open) == 1:
		return hosts.Fail(name, open[0]+", which is open to other users", fix)
	case errors.Is(err, fs.ErrNotExist):
		return hosts.Skip(name, "there is no state root yet")
	case err != nil:
		return hosts.Skip(name, err.Error())
	}
	return hosts.Pass(name, "only you can read the state root")
}
