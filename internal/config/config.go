// Package config finds the state root and reads the settings.
//
// A flag overrides the environment, which overrides config.toml in the root.
package config

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const defaultSource = "default"

// A setting binds a key to its field in Settings.
type setting struct {
	key    string
	about  string
	value  value
	hide   func(shown string) string // for a value that holds a secret
	source string                    // empty for the default
}

// variable returns "" for a price, which only the file can give.
func (s *setting) variable() string {
	if strings.HasPrefix(s.key, "prices.") {
		return ""
	}
	return "VITALS_" + strings.ToUpper(strings.ReplaceAll(s.key, ".", "_"))
}

func (s *setting) origin() string {
	if s.source == "" {
		return defaultSource
	}
	return s.source
}

// set takes a TOML value, or a typed from the environment or a flag.
func (s *setting) set(source string, raw any) error {
	if err := s.value.set(raw); err != nil {
		return fmt.Errorf("%s: %s %w", source, s.key, err)
	}
	s.source = source
	return nil
}

// Load reads the settings. An empty variable counts as unset, as is the
// custom; every other wrong value is an error that names its place.
func Load(getenv func(string) string) (*Settings, error) {
	s := defaults()
	var err error
	if s.Root, s.rootSource, err = findRoot(getenv); err != nil {
		return nil, err
	}
	if err := s.readFile(s.File()); err != nil {
		return nil, err
	}
	for _, setting := range s.table {
		if raw := getenv(setting.variable()); raw != "" {
			if err := setting.set(setting.variable(), typed(raw)); err != nil {
				return nil, err
			}
		}
	}
	for i, path := range s.Scan.Paths {
		s.Scan.Paths[i] = expandHome(path, getenv)
	}
	if err := s.check(); err != nil {
		return nil, err
	}
	return s, nil
}

// UnknownVariables returns the names in environ that look like a setting's and
// are none. They are no error: Compose and Kubernetes have their own.
func (s *Settings) UnknownVariables(environ []string) (names []string) {
	for _, assignment := range environ {
		name, value, _ := strings.Cut(assignment, "=")
		isKnown := name == rootVariable || strings.HasPrefix(name, "VITALS_TEST_") ||
			slices.ContainsFunc(s.table, func(set *setting) bool { return set.variable() == name })
		if strings.HasPrefix(name, "VITALS_") && value != "" && !isKnown {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Override gives a setting the value of a flag.
func (s *Settings) Override(key, flag, value string) error {
	return s.lookup(key).set(flag, typed(value))
}

// File is the path of config.toml. It may not exist.
func (s *Settings) File() string { return filepath.Join(s.Root, "config.toml") }

// DemoDir holds the scripted sessions and their store. It may not exist.
func (s *Settings) DemoDir() string { return filepath.Join(s.Root, "demo") }

// Refuse says that a setting turned out to be wrong when it was used. problem
// continues a sentence that begins with the key.
func (s *Settings) Refuse(key string, problem error) error {
	return fmt.Errorf("%s: %s %w", s.lookup(key).origin(), key, problem)
}

func (s *Settings) lookup(key string) *setting {
	for _, setting := range s.table {
		if setting.key == key {
			return setting
		}
	}
	return nil
}

// An Entry describes one setting, with any secret in its value hidden.
type Entry struct {
	Key      string `json:"key"`
	Value    string `json:"value"`
	Source   string `json:"source"`
	Variable string `json:"variable"`
	About    string `json:"about"`
}

// Entries lists the state root and then every setting.
func (s *Settings) Entries() []Entry {
	entries := []Entry{{"home", s.Root, s.rootSource, rootVariable, "State root"}}
	for _, setting := range s.table {
		shown := setting.value.show()
		if setting.hide != nil && shown != "" {
			shown = setting.hide(shown)
		}
		entries = append(entries, Entry{setting.key, shown, setting.origin(), setting.variable(), setting.about})
	}
	return entries
}

func hideAll(string) string { return "(set)" }

var (
	passwordInUser  = regexp.MustCompile(`^(\w+://[^:/]*:).*@`)
	passwordInQuery = regexp.MustCompile(`(?i)([?&]\w*(?:password|key|token|secret)=)[^&]*`)
)

func hidePassword(url string) string {
	// The query first: an @ in it would pass for the end of the user's password.
	return passwordInUser.ReplaceAllString(passwordInQuery.ReplaceAllString(url, "${1}***"), "${1}***@")
}
