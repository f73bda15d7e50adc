package config

import (
	"path/filepath"
	"time"
)

type traceSettings struct {
	Trace struct {
		Auto bool
		Idle time.Duration
	}
}

func (s *Settings) traceTable() []*setting {
	s.Trace.Idle = 30 * time.Minute
	return []*setting{
		{key: "trace.auto", value: flag(&s.Trace.Auto),
			about: "Write a trace of each session once it has ended"},
		{key: "trace.idle", value: duration(&s.Trace.Idle),
			about: "How long a session must rest before trace.auto takes it as ended"},
	}
}

// TraceDir holds the traces that a person asked for, and gave no name.
func (s *Settings) TraceDir() string { return filepath.Join(s.Root, "traces") }

// AutoTraceDir holds the traces that trace.auto writes, and forget removes.
func (s *Settings) AutoTraceDir() string { return filepath.Join(s.TraceDir(), "auto") }
