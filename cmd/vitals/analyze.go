package main

import "github.com/spf13/cobra"

func newAnalyzeCommand(*app) *cobra.Command {
	return &cobra.Command{Use: "analyze", Hidden: true, Example: "  vitals analyze", RunE: func(*cobra.Command, []string) error { return usagef("not built yet") }}
}
