package unroll

import (
	"os"
	"path/filepath"

	"github.com/vitals/vitals/pipeline/formats/hermes"
	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
)

// places has only the folders that exist, since few installations of Hermes have the plugin.
func places(env logfile.Env) (found []logfile.Place) {
	for _, home := range hermes.Homes(env.Home, env.Getenv) {
		dir := filepath.Join(home, "traces", "unrolled")
		if _, err := os.Stat(dir); err == nil {
			found = append(found, logfile.Place{Path: dir, Names: []string{"*.py"}})
		}
	}
	return found
}
