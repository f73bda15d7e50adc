package main

import "github.com/spf13/cobra"

func newDiffCommand(*app) *cobra.Command {
	return &cobra.Command{Use: "diff", Hidden: true, Example: "  vitals diff", RunE: func(*cobra.Command, []string) error { return usagef("not built yet") }}
}
