package main

import (
	"github.com/spf13/cobra"
)

func newCompletionCommand(a *app) *cobra.Command {
	const shells = "one of bash, zsh, fish and powershell"
	return &cobra.Command{
		Use:   "completion bash|zsh|fish|powershell",
		Short: "Print the completion script for a shell",
		Example: `  source <(vitals completion bash)
  vitals completion fish > ~/.config/fish/completions/vitals.fish`,
		ValidArgs: []string{"bash", "zsh", "fish", "powershell"},
		Args:      needs(shells, 1, 1),
		RunE: func(command *cobra.Command, args []string) error {
			a.started = true
			switch root := command.Root(); args[0] {
			case "bash":
				return root.GenBashCompletionV2(a.stdout, true)
			case "zsh":
				return root.GenZshCompletion(a.stdout)
			case "fish":
				return root.GenFishCompletion(a.stdout, true)
			case "powershell":
				return root.GenPowerShellCompletionWithDesc(a.stdout)
			}
			return usagef("completion takes %s, and got %q", shells, args[0])
		},
	}
}
