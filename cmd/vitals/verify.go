package main

import "github.com/spf13/cobra"

func newVerifyCommand(*app) *cobra.Command {
	return &cobra.Command{Use: "verify", Hidden: true, Example: "  vitals verify", RunE: func(*cobra.Command, []string) error { return usagef("not built yet") }}
}
