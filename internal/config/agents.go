package config

import (
	"cmp"
	"os"
	"os/user"
	"slices"
	"strings"
	"time"
)

type agentSettings struct {
	Nudge struct {
		Interval   time.Duration
		PerSession int
	}
}

func (s *Settings) agentTable() []*setting {
	s.Nudge.Interval, s.Nudge.PerSession = 5*time.Minute, 5
	return []*setting{
		{key: "nudge.interval", value: duration(&s.Nudge.Interval),
			about: "Least time between two nudges in one session"},
		{key: "nudge.per_session", value: number(&s.Nudge.PerSession, 1, 1000),
			about: "Most nudges in one session"},
	}
}

// FindRoot resolves the state root alone. A hook needs it even where the
// settings are wrong, to say so in the activity log.
func FindRoot(getenv func(string) string) (string, error) {
	root, _, err := findRoot(getenv)
	return root, err
}

// Person returns the name that ratings and decisions are recorded under.
func (s *Settings) Person() string {
	login := cmp.Or(os.Getenv("USER"), os.Getenv("USERNAME"))
	if current, err := user.Current(); login == "" && err == nil {
		login = current.Username
	}
	return cmp.Or(s.Feedback.Name, login, "anonymous")
}

// FileHoldsSecret reports whether config.toml has a key, a token or a password.
func (s *Settings) FileHoldsSecret() bool {
	return slices.ContainsFunc(s.table, func(set *setting) bool {
		return set.hide != nil && strings.HasPrefix(set.source, s.File()) && set.hide(set.value.show()) != set.value.show()
	})
}
