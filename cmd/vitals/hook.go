package main

import "github.com/spf13/cobra"

func newHookCommand(*app) *cobra.Command {
	return &cobra.Command{Use: "hook", Hidden: true, Example: "  vitals hook", RunE: func(*cobra.Command, []string) error { return usagef("not built yet") }}
}

func runHook(args []string) (handled bool) { return false }
