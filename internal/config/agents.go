package config

type agentSettings struct{}

func (s *Settings) agentTable() []*setting { return nil }

// FindRoot resolves the state root alone. A hook needs it even where the
// settings are wrong, to say so in the activity log.
func FindRoot(getenv func(string) string) (string, error) {
	root, _, err := findRoot(getenv)
	return root, err
}
