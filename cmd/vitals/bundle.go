package main

import "github.com/spf13/cobra"

func newBundleCommand(*app) *cobra.Command {
	return &cobra.Command{Use: "bundle", Hidden: true, Example: "  vitals bundle", RunE: func(*cobra.Command, []string) error { return usagef("not built yet") }}
}
