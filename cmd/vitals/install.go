package main

import "github.com/spf13/cobra"

func newInstallCommand(*app) *cobra.Command {
	return &cobra.Command{Use: "install", Hidden: true, Example: "  vitals install", RunE: func(*cobra.Command, []string) error { return usagef("not built yet") }}
}

func newUninstallCommand(*app) *cobra.Command {
	return &cobra.Command{Use: "uninstall", Hidden: true, Example: "  vitals uninstall", RunE: func(*cobra.Command, []string) error { return usagef("not built yet") }}
}
