package main

import (
	"fmt"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/vitals/vitals/scoring"
)

// version can be set with -ldflags "-X main.version=…".
var version = "0.1.0"

func newVersionCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Show the version of vitals and of its scorer",
		Example: "  vitals version --json",
		Args:    noArguments,
		RunE: func(*cobra.Command, []string) error {
			a.started = true
			platform := runtime.GOOS + "/" + runtime.GOARCH
			if a.json {
				return a.printJSON(map[string]string{"version": version, "scorer": scoring.Version, "go": runtime.Version(), "platform": platform})
			}
			_, err := fmt.Fprintf(a.stdout, "vitals %s (scorer %s, %s, %s)\n", version, scoring.Version, runtime.Version(), platform)
			return err
		},
	}
}
