package main

import (
	"github.com/spf13/cobra"
)

// newHelpCommand replaces cobra's, which succeeds for a command that doesn't exist.
func newHelpCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "help [COMMAND]",
		Short:   "Explain a command",
		Example: "  vitals help scan",
		ValidArgsFunction: func(help *cobra.Command, _ []string, _ string) (names []string, _ cobra.ShellCompDirective) {
			for _, command := range help.Root().Commands() {
				if command.IsAvailableCommand() {
					names = append(names, command.Name())
				}
			}
			return names, cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(help *cobra.Command, args []string) error {
			command, _, err := help.Root().Find(args)
			if err != nil {
				return err
			}
			command.InitDefaultHelpFlag()
			return command.Help()
		},
	}
}
