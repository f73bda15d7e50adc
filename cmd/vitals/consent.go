package main

import (
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/vitals/vitals/cmd/internal/selection"
	"github.com/vitals/vitals/cmd/internal/terminal"
	"github.com/vitals/vitals/internal/config"
	"github.com/vitals/vitals/internal/consent"
)

func newConsentCommand(a *app) *cobra.Command {
	var yes bool
	var address string
	grant := &cobra.Command{
		Use:       "grant CAPABILITY",
		Short:     "Allow a capability for the destination that is set",
		Example:   "  vitals consent grant judge.send\n  vitals consent grant judge.auto --yes\n  vitals consent grant server.push --for https://vitals.example",
		Args:      needs("a capability: "+selection.Joined(capabilityNames()), 1, 1),
		ValidArgs: capabilityNames(),
		RunE:      a.withSettings(func(ctx context.Context, args []string) error { return a.grant(ctx, args[0], address, yes) }),
	}
	grant.Flags().BoolVarP(&yes, "yes", "y", false, "don't ask; needed where there is no terminal")
	grant.Flags().StringVar(&address, "for", "", "grant it for this `URL`, not for the one that is set")

	command := &cobra.Command{
		Use:   "consent",
		Short: "Decide what may leave this machine",
		Long: `Nothing leaves this machine without a grant. A grant covers one capability and
one destination, so a new judge host needs a new grant.`,
		Example: "  vitals consent list\n  vitals consent grant judge.send",
		Args:    needs("one of grant, revoke, list and log", 0, 0),
		RunE:    a.withSettings(a.listConsent),
	}
	command.AddCommand(grant, &cobra.Command{
		Use:       "revoke CAPABILITY",
		Short:     "Take a capability back, for every destination",
		Example:   "  vitals consent revoke judge.auto",
		Args:      needs("a capability: "+selection.Joined(capabilityNames()), 1, 1),
		ValidArgs: capabilityNames(),
		RunE:      a.withSettings(a.revoke),
	}, &cobra.Command{
		Use:     "list",
		Short:   "Show what is needed beside what is granted",
		Example: "  vitals consent list --json",
		Args:    noArguments,
		RunE:    a.withSettings(a.listConsent),
	}, &cobra.Command{
		Use:     "log",
		Short:   "Show every decision",
		Example: "  vitals consent log",
		Args:    noArguments,
		RunE:    a.withSettings(a.consentLog),
	})
	return command
}

func capabilityNames() []string {
	var names []string
	for _, capability := range consent.All() {
		names = append(names, capability.Name)
	}
	return names
}

func (a *app) needNamed(name string) (consent.Need, error) {
	capability, ok := consent.Named(name)
	if !ok {
		return consent.Need{}, usagef("%q is not a capability; they are %s", name, selection.Joined(capabilityNames()))
	}
	return a.settings.Need(capability), nil
}

func (a *app) grant(ctx context.Context, name, address string, yes bool) error {
	need, err := a.needNamed(name)
	if err != nil {
		return err
	}
	if address != "" {
		if need.Destination == consent.ThisMachine {
			return usagef("%s sends nothing out, so it takes no --for", name)
		}
		if need.Destination, err = config.Destination(address); err != nil {
			return usagef("--for %v", err)
		}
	}
	switch variable := a.settings.DestinationVariable(need.Capability); {
	case need.Destination == "" && variable == "":
		return usagef("a grant is for one destination; name it with --for URL")
	case need.Destination == "":
		return usagef("a grant is for one destination, and none is set; set %s first", variable)
	case yes:
		err = consent.Decide(a.settings.Root, consent.Granted, need, "--yes")
	default:
		err = a.askConsent(ctx, need)
	}
	if err != nil {
		return err
	}
	if consent.Check(a.settings.Root, need) != nil {
		return fmt.Errorf("%s was not granted; without a terminal, that takes --yes", name)
	}
	if a.json {
		return a.printJSON(a.consentStatus(need))
	}
	a.out.Say("Granted %s for %s.", name, need.Destination)
	return nil
}

// askConsent asks a person at the terminal for a need that isn't granted, and
// records the answer. With nobody there, the answer is no.
func (a *app) askConsent(ctx context.Context, need consent.Need) error {
	record, _ := consent.Load(a.settings.Root) // a damaged record allows nothing
	if record.Allows(need) || need.Destination == "" {
		return nil
	}
	if file, ok := a.stdin.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) || !a.notices.IsTerminal() {
		return consent.Decide(a.settings.Root, consent.Denied, need, "no terminal")
	}
	a.notices.Ask(need, record.Difference(need))
	switch yes, err := terminal.ReadYes(ctx, a.stdin); {
	case err != nil:
		return err
	case yes:
		return consent.Decide(a.settings.Root, consent.Granted, need, "prompt")
	}
	return consent.Decide(a.settings.Root, consent.Declined, need, "prompt")
}

func (a *app) revoke(_ context.Context, args []string) error {
	need, err := a.needNamed(args[0])
	if err != nil {
		return err
	}
	before, _ := consent.Load(a.settings.Root) // a damaged record allows nothing
	if err := consent.Decide(a.settings.Root, consent.Revoked, consent.Need{Capability: need.Capability}, "command"); err != nil {
		return err
	}
	if a.json {
		return a.printJSON(a.consentStatus(need))
	}
	if slices.ContainsFunc(before.Grants, func(g consent.Grant) bool { return g.Capability == need.Name }) {
		a.out.Say("Revoked %s.", need.Name)
	} else {
		a.out.Say(`%s wasn't granted; "vitals consent list" shows what is.`, need.Name)
	}
	return nil
}

func (a *app) consentStatus(need consent.Need) terminal.ConsentStatus {
	record, _ := consent.Load(a.settings.Root) // a damaged record allows nothing
	status := terminal.ConsentStatus{Capability: need.Name, Terms: need.Terms, Needed: need.Destination, Granted: record.Allows(need)}
	status.Grants = slices.DeleteFunc(record.Grants, func(g consent.Grant) bool { return g.Capability != need.Name })
	if need.Capability == consent.ServerPush && need.Destination == "" { // each scan names its own
		status.Granted = slices.ContainsFunc(status.Grants, func(g consent.Grant) bool { return g.Terms == need.Terms })
	}
	if !status.Granted && need.Destination != "" {
		status.Difference = record.Difference(need)
	}
	return status
}

func (a *app) listConsent(context.Context, []string) error {
	if _, err := consent.Load(a.settings.Root); err != nil {
		a.warn("%v", err)
	}
	var statuses []terminal.ConsentStatus
	for _, capability := range consent.All() {
		statuses = append(statuses, a.consentStatus(a.settings.Need(capability)))
	}
	if a.json {
		return printEach(a, statuses)
	}
	a.out.Consent(statuses)
	return nil
}

func (a *app) consentLog(context.Context, []string) error {
	decisions, damaged, err := consent.Log(a.settings.Root)
	if damaged > 0 {
		a.warn("skipped %s of the consent log", terminal.Count(damaged, "damaged line"))
	}
	switch {
	case err != nil:
		return err
	case a.json:
		return printEach(a, decisions)
	case len(decisions) == 0:
		a.warn("no decision has been made yet")
	default:
		a.out.Decisions(decisions)
	}
	return nil
}
