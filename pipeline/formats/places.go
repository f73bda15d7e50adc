package formats

import (
	"os"

	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
)

// A Place is a file or a folder where an agent writes its logs.
type Place struct {
	Agent string
	Path  string
	// Names holds the patterns, as for filepath.Match, of the files in a
	// folder that are logs. Other files there can hold the agent's keys.
	Names []string
}

// Places lists where each known agent writes, whether or not the place
// exists. It honours each agent's own home variable.
func Places() []Place {
	home, err := os.UserHomeDir()
	if err != nil {
		home = "~" // names nothing, and reads well in a list of places
	}
	var places []Place
	for _, format := range registry {
		if format.Places == nil {
			continue
		}
		for _, place := range format.Places(logfile.Env{Home: home, Getenv: os.Getenv}) {
			places = append(places, Place{Agent: format.Name, Path: place.Path, Names: place.Names})
		}
	}
	return places
}
