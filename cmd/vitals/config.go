package main

import (
	"context"
	"os"
	"strings"

	"github.com/spf13/cobra"
)

func newConfigCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "config",
		Short: "Show each setting and where its value came from",
		Long: `Show each setting and where its value came from. A variable overrides
config.toml in the state root: score.green is VITALS_SCORE_GREEN, and so on.`,
		Example: `  vitals config
  VITALS_SCORE_GREEN=90 vitals config --json`,
		Args: needs("no arguments, as settings are changed in config.toml or in variables", 0, 0),
		RunE: a.withSettings(func(context.Context, []string) error {
			if unknown := a.settings.UnknownVariables(os.Environ()); len(unknown) > 0 {
				defer a.warn("no setting is named by %s", strings.Join(unknown, ", ")) // under the long table
			}
			if a.json {
				return printEach(a, a.settings.Entries())
			}
			a.out.Settings(a.settings.Entries(), a.settings.File())
			return nil
		}),
	}
}
