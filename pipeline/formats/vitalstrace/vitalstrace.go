// Package vitalstrace reads the traces that "vitals bundle" writes.
package vitalstrace

import (
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
	"github.com/vitals/vitals/pipeline/internal/tracefile"
)

// Format reads a trace's sessions, and none of a damaged one.
var Format = logfile.Format{
	Name:      "vitals-trace",
	Recognise: func(s logfile.Shape) bool { return s.Has(tracefile.Mark) },
	Read:      read,
}

// Open returns the text of a trace that was compressed or saved as UTF-16, as
// any log can be. Closing it leaves r open. It is wiring of the vitals command.
func Open(r io.Reader) (io.ReadCloser, error) { return logfile.Open(r) }

// read takes any number of traces, as "cat" joins them.
func read(log *logfile.Log) error {
	var text []byte
	for row := range logfile.Rows[jsontext.Value](log) {
		if len(text) > 0 && tracefile.Begins(*row) {
			if err := emit(log, text); err != nil {
				return err
			}
			text = nil
		}
		if text = append(append(text, *row...), '\n'); len(text) > tracefile.MaxBytes {
			return tracefile.ErrTooLarge
		}
	}
	if err := log.Err(); err != nil {
		return err
	}
	return emit(log, text)
}

func emit(log *logfile.Log, text []byte) error {
	content, err := tracefile.DecodeIntact(text)
	if err != nil {
		return err
	}
	content.Pin(log.Context())
	for _, part := range content.Parts {
		if err := log.Emit(part.Session); err != nil {
			return err
		}
	}
	return nil
}
