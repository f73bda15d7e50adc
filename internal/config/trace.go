package config

type traceSettings struct{}

func (s *Settings) traceTable() []*setting { return nil }
