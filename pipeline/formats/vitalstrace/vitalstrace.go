// Package vitalstrace reads the traces that "vitals bundle" writes.
package vitalstrace

import "github.com/vitals/vitals/pipeline/formats/internal/logfile"

// Format reads a trace's sessions.
var Format = logfile.Format{Name: "vitals-trace", Recognise: func(logfile.Shape) bool { return false }}
