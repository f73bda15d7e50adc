package config

type replaySettings struct{}

func (s *Settings) replayTable() []*setting { return nil }
