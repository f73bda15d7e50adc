package config

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

const rootVariable = "VITALS_HOME"

// findRoot resolves the state root for every door. It creates nothing.
func findRoot(getenv func(string) string) (path, source string, err error) {
	path, source = getenv(rootVariable), rootVariable
	switch {
	case path == "":
		source = defaultSource
		if path, err = platformRoot(getenv); err != nil {
			return "", "", err
		}
	case strings.TrimSpace(path) == "":
		return "", "", fmt.Errorf("%s is blank; name a folder, or unset it", rootVariable)
	}
	if path, err = filepath.Abs(expandHome(path, getenv)); err != nil {
		return "", "", fmt.Errorf("%s: %w", rootVariable, err)
	}
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		return "", "", fmt.Errorf("%s: %s is a file; name a folder", rootVariable, path)
	}
	return path, source, nil
}

func platformRoot(getenv func(string) string) (string, error) {
	home := homeFolder(getenv)
	switch {
	case runtime.GOOS == "windows" && getenv("LOCALAPPDATA") != "":
		return filepath.Join(getenv("LOCALAPPDATA"), "vitals"), nil
	case filepath.IsAbs(getenv("XDG_DATA_HOME")):
		return filepath.Join(getenv("XDG_DATA_HOME"), "vitals"), nil
	case home == "":
		return "", errors.New("there is no home folder to keep the state in; set " + rootVariable)
	case runtime.GOOS == "darwin":
		return filepath.Join(home, "Library", "Application Support", "vitals"), nil
	}
	return filepath.Join(home, ".local", "share", "vitals"), nil
}

func homeFolder(getenv func(string) string) string {
	return cmp.Or(getenv("HOME"), getenv("USERPROFILE"))
}

// expandHome does for a setting what a shell does for an argument.
func expandHome(path string, getenv func(string) string) string {
	if rest, ok := strings.CutPrefix(filepath.ToSlash(path)+"/", "~/"); ok && homeFolder(getenv) != "" {
		return filepath.Join(homeFolder(getenv), rest)
	}
	return path
}
