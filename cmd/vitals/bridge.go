package main

import (
	"github.com/spf13/cobra"

	"github.com/vitals/vitals/cmd/internal/hosts"
	"github.com/vitals/vitals/cmd/internal/hosts/hermes/bridge"
	"github.com/vitals/vitals/internal/config"
)

func newBridgeCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "bridge",
		Short: "Answer the Hermes plugin",
		Long: `Read one JSON request from standard input, and print one JSON reply. The Hermes
plugin calls this; "vitals install hermes" sets it up.`,
		Example: `  echo '{"version":"` + version + `","action":"status","home":"/home/me/.hermes"}' |
    vitals bridge`,
		Args: noArguments,
		// Not withSettings: a wrong setting belongs in the reply.
		RunE: func(command *cobra.Command, _ []string) error {
			a.started = true
			env, err := hosts.NewEnv(version, "")
			if err != nil {
				return usageError{err}
			}
			reply := bridge.Bridge{Env: env, Person: func(settings *config.Settings) string {
				a.settings = settings
				return a.person("")
			}}.Answer(command.Context(), a.stdin)
			if err := a.printJSON(reply); err != nil || reply.Error == "" {
				return err
			}
			return errReported
		},
	}
}
