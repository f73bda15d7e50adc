// Package otlp reads OpenTelemetry spans that follow the GenAI conventions or
// OpenInference, and assembles them into sessions.
//
// The sessions depend only on which spans there are, never on the order or the
// number of times in which they came. Programs read a file of spans through the
// package formats; what else is exported here is the wiring of the server.
package otlp

import (
	"cmp"

	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
)

const name = "otlp"

// Format is the entry for the registry of formats.
var Format = logfile.Format{Name: name, Recognise: recognise, Read: read}

func recognise(record logfile.Shape) bool {
	return record.Field("resourceSpans").IsList() || record.Field("resource_spans").IsList() ||
		record.Field("batches").First().Has("resource") || record.Field("trace").Field("resourceSpans").IsList()
}

// A fileRow is a request, or an answer of Tempo's API with one in it.
type fileRow struct {
	jsonRequest

	Trace *jsonRequest `json:"trace"`
}

// read emits nothing before the end, since any line can add to any session.
func read(log *logfile.Log) error {
	var set Set
	for row := range logfile.Rows[fileRow](log) {
		request := cmp.Or(row.Trace, &row.jsonRequest).request()
		for _, raw := range request.spans {
			if s, input, output, ok := interpret(raw); ok {
				set.add(s, input, output)
			} else {
				request.invalid++
			}
		}
		if request.invalid > 0 {
			log.Skip()
		}
	}
	if err := log.Err(); err != nil {
		return err
	}
	for _, part := range set.Parts(nil) {
		if err := log.Emit(part.Session); err != nil {
			return err
		}
	}
	return nil
}
