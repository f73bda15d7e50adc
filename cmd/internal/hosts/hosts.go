// Package hosts has what the programs that vitals installs into share: planned
// changes to their files, checks for doctor, and the way from a hook to a score.
package hosts

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/vitals/vitals/internal/config"
)

// A Host is a program that vitals can be installed into.
type Host struct {
	Name string
	// Flags names the fields of Options that it heeds, as install's flags.
	Flags []string

	// Install and Uninstall fill a plan. They change nothing themselves.
	Install   func(context.Context, *Plan, Options) error
	Uninstall func(context.Context, *Plan) error
	// Check looks an installation over for doctor. It returns nil if there is none.
	Check func(context.Context, Env) []Check

	// Hook answers "vitals hook NAME", and may be nil. Its error or panic goes
	// to the activity log, and the exit status is 0 all the same.
	Hook func(context.Context, Call) error
	// HookLimit is how long Hook may take before the process leaves without it.
	HookLimit time.Duration
}

// Options holds what a person chose for one installation.
type Options struct {
	Strict     bool // --strict
	StatusLine bool // --status-line
}

// An Env is vitals as a host must find it again.
type Env struct {
	// Binary is the absolute path of this program.
	Binary  string
	Version string
	// Root is the state root. It may not exist.
	Root string
	// Getenv reads the environment, in which VITALS_HOME is Root.
	Getenv func(string) string
}

// NewEnv describes this process. An empty root stands for the usual one.
func NewEnv(version, root string) (Env, error) {
	env := Env{Version: version, Root: root}
	var err error
	if env.Root, err = config.FindRoot(env.withRoot); err != nil {
		return env, err
	}
	if env.Binary, err = lastingPath(); err != nil {
		return env, fmt.Errorf("find the vitals program: %w", err)
	}
	env.Getenv = env.withRoot
	return env, nil
}

func (e Env) withRoot(name string) string {
	if name == "VITALS_HOME" && e.Root != "" {
		return e.Root
	}
	return os.Getenv(name)
}

// lastingPath prefers the name that this program was started by, since a
// package manager's link outlives the file behind it.
func lastingPath() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if named, err := exec.LookPath(os.Args[0]); err == nil && sameFile(named, self) {
		return filepath.Abs(named)
	}
	return self, nil
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return a == b || errA == nil && errB == nil && os.SameFile(first, second)
}

// Settings reads the settings of the state root.
func (e Env) Settings() (*config.Settings, error) { return config.Load(e.Getenv) }

// Home returns the user's home folder, or "".
func (e Env) Home() string { return cmp.Or(e.Getenv("HOME"), e.Getenv("USERPROFILE")) }

// Folder returns a host's own folder: the one that variable names, or else
// name in the user's home.
func (e Env) Folder(variable, name string) (string, error) {
	if folder := e.Getenv(variable); folder != "" {
		return filepath.Abs(folder)
	}
	if e.Home() == "" {
		return "", fmt.Errorf("there is no home folder to look for %s in; set %s", name, variable)
	}
	return filepath.Abs(filepath.Join(e.Home(), name))
}
