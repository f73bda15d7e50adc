package main

import "github.com/spf13/cobra"

func newAlertsCommand(*app) *cobra.Command {
	return &cobra.Command{Use: "alerts", Hidden: true, Example: "  vitals alerts", RunE: func(*cobra.Command, []string) error { return usagef("not built yet") }}
}
