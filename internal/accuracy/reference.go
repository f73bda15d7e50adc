package accuracy

import (
	_ "embed"
	"sync"

	"github.com/go-json-experiment/json"
)

// The default weights' results on the public labelled sets of docs/accuracy.md.
// A test keeps the file current.
//
//go:embed reference.json
var referenceJSON []byte

type referenceFigures struct {
	Sessions int           `json:"sessions"`
	Bad      int           `json:"bad"`
	Signals  []SignalStats `json:"signals"`
}

var reference = sync.OnceValue(func() (figures referenceFigures) {
	if err := json.Unmarshal(referenceJSON, &figures); err != nil {
		panic(err)
	}
	return figures
})

// ReferenceSize returns the number of public sessions that the signals were
// measured on, and how many of them had a bad outcome.
func ReferenceSize() (sessions, bad int) { return reference().Sessions, reference().Bad }

// Reference returns what a signal did on those sessions.
func Reference(signal string) SignalStats {
	for _, stats := range reference().Signals {
		if stats.Signal == signal {
			return stats
		}
	}
	return SignalStats{Signal: signal}
}
