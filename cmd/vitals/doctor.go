package main

import "github.com/spf13/cobra"

func newDoctorCommand(*app) *cobra.Command {
	return &cobra.Command{Use: "doctor", Hidden: true, Example: "  vitals doctor", RunE: func(*cobra.Command, []string) error { return usagef("not built yet") }}
}
