package config

type agentSettings struct{}

func (s *Settings) agentTable() []*setting { return nil }
