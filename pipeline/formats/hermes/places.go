package hermes

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
)

func places(env logfile.Env) (found []logfile.Place) {
	for _, home := range Homes(env.Home, env.Getenv) {
		found = append(found, placesIn(home)...)
	}
	return found
}

// Homes returns the home of the default profile, which may not exist, and then
// those of the other profiles.
func Homes(userHome string, getenv func(string) string) []string {
	root := rootOf(logfile.Env{Home: userHome, Getenv: getenv}, runtime.GOOS)
	homes := []string{root}
	profiles, _ := os.ReadDir(filepath.Join(root, "profiles")) // most installations have none
	for _, profile := range profiles {
		home := filepath.Join(root, "profiles", profile.Name())
		if info, err := os.Stat(home); err == nil && info.IsDir() { // Stat follows a link
			homes = append(homes, home)
		}
	}
	return homes
}

// rootOf returns the home of the default profile, which holds the others.
func rootOf(env logfile.Env, goos string) string {
	home := strings.TrimSpace(env.Getenv("HERMES_HOME"))
	parent := filepath.Dir(filepath.Clean(home))
	switch {
	case filepath.Base(parent) == "profiles":
		return filepath.Dir(parent)
	case home != "":
		return home
	case goos == "windows":
		return filepath.Join(cmp.Or(env.Getenv("LOCALAPPDATA"), filepath.Join(env.Home, "AppData", "Local")), "hermes")
	}
	return filepath.Join(env.Home, ".hermes")
}

// placesIn leaves out the snapshots beside a database: they are poorer copies
// of its sessions.
func placesIn(home string) []logfile.Place {
	database := logfile.Place{Path: filepath.Join(home, "state.db")}
	if _, err := os.Stat(database.Path); !errors.Is(err, fs.ErrNotExist) {
		return []logfile.Place{database}
	}
	return []logfile.Place{database, {Path: filepath.Join(home, "sessions"), Names: []string{"session_*.json"}}}
}
