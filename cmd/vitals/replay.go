package main

import "github.com/spf13/cobra"

func newReplayCommand(*app) *cobra.Command {
	return &cobra.Command{Use: "replay", Hidden: true, Example: "  vitals replay", RunE: func(*cobra.Command, []string) error { return usagef("not built yet") }}
}
