package main

import (
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/vitals/vitals/cmd/internal/doctor"
	"github.com/vitals/vitals/cmd/internal/hosts"
	"github.com/vitals/vitals/internal/config"
)

func newDoctorCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check that everything is in working order",
		Long: `Check the state root, the settings, the store, the queue, consent, the judge and
each installed host. Any failure exits 1. With consent to judge.send, the
judge's host is asked for its list of models; nothing of a session is sent.`,
		Example: "  vitals doctor\n  vitals doctor --json",
		Args:    noArguments,
		RunE: func(command *cobra.Command, _ []string) error {
			if a.started = true; a.demo {
				return usagef("doctor takes no --demo: it checks the real installation")
			}
			a.settings, _ = config.Load(os.Getenv) // for redaction; wrong settings are one of the findings
			checks := doctor.Examine(command.Context(), version, allHosts)
			for i, check := range checks {
				checks[i].Detail, checks[i].Fix = a.printable(check.Detail), a.printable(check.Fix)
			}
			if !a.json {
				a.out.Checks(checks)
			} else if err := printEach(a, checks); err != nil {
				return err
			}
			if slices.ContainsFunc(checks, func(check hosts.Check) bool { return check.Status == hosts.Failed }) {
				return errReported
			}
			return nil
		},
	}
}
