package main

import "github.com/spf13/cobra"

func newBridgeCommand(*app) *cobra.Command {
	return &cobra.Command{Use: "bridge", Hidden: true, Example: "  vitals bridge", RunE: func(*cobra.Command, []string) error { return usagef("not built yet") }}
}
