package hermes

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/vitals/vitals/cmd/internal/hosts"
	format "github.com/vitals/vitals/pipeline/formats/hermes"
)

// A home is the folder of one Hermes profile.
type home string

func (h home) config() string { return filepath.Join(string(h), "config.yaml") }

func (h home) plugin(name string) string {
	return filepath.Join(string(h), "plugins", pluginName, name)
}

// homes returns the default profile's, and then the others.
func homes(env hosts.Env) ([]string, error) {
	userHome := cmp.Or(env.Getenv("HOME"), env.Getenv("USERPROFILE"))
	if userHome == "" && env.Getenv("HERMES_HOME") == "" {
		return nil, errors.New("there is no home folder to look for Hermes in; set HERMES_HOME")
	}
	all := format.Homes(userHome, env.Getenv)
	for i := range all {
		var err error
		if all[i], err = filepath.Abs(all[i]); err != nil {
			return nil, err
		}
	}
	return all, nil
}

var profileName = regexp.MustCompile(`^[a-z0-9][a-z0-9_-]*$`)

// activeHome returns the home that a plain "hermes" would start in.
func activeHome(env hosts.Env) (home, error) {
	all, err := homes(env)
	if err != nil {
		return "", err
	}
	profiles := filepath.Join(all[0], "profiles")
	if named, _ := filepath.Abs(strings.TrimSpace(env.Getenv("HERMES_HOME"))); env.Getenv("HERMES_HOME") != "" && filepath.Dir(named) == profiles {
		return home(named), nil
	}
	path := filepath.Join(all[0], "active_profile")
	sticky, err := hosts.ReadFile(path)
	switch name := strings.ToLower(strings.TrimSpace(string(sticky))); {
	case name == "" || name == "default":
		return home(all[0]), err
	case profileName.MatchString(name):
		return home(filepath.Join(profiles, name)), nil
	}
	return "", fmt.Errorf(`%s holds no profile's name; run "hermes profile use NAME"`, path)
}

// settings reads settings.json by the plugin's own rules.
func (h home) settings() (s settings, err error) {
	path := h.plugin(settingsFile)
	data, err := os.ReadFile(path)
	if err != nil {
		return s, err
	}
	data = bytes.TrimPrefix(data, byteOrderMark)
	if err := json.Unmarshal(data, &s, json.RejectUnknownMembers(true)); err != nil {
		if wrong, ok := errors.AsType[*json.SemanticError](err); ok && wrong.JSONPointer != "" {
			return s, fmt.Errorf("%s: the key %q is unknown, or its value is of the wrong kind", path, wrong.JSONPointer.LastToken())
		}
		return s, fmt.Errorf("%s is not a JSON object", path)
	}
	switch {
	case !filepath.IsAbs(s.Binary):
		return s, fmt.Errorf("%s: binary must be an absolute path", path)
	case !filepath.IsAbs(s.StateRoot):
		return s, fmt.Errorf("%s: state_root must be an absolute path", path)
	case s.Timeout != nil && (*s.Timeout <= 0 || *s.Timeout > maxTimeout):
		return s, fmt.Errorf("%s: timeout_seconds must be a number above 0, up to %d", path, maxTimeout)
	}
	return s, nil
}
