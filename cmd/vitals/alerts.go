package main

import (
	"cmp"
	"context"
	"math"

	"github.com/spf13/cobra"

	"github.com/vitals/vitals/internal/consent"
	"github.com/vitals/vitals/pipeline"
)

func newAlertsCommand(a *app) *cobra.Command {
	var limit int
	command := &cobra.Command{
		Use:   "alerts",
		Short: "Show the latest alerts, or send a test",
		Long: `With alerts.url set, "vitals serve" and "vitals worker" post one alert for each
regression, each new recurring problem, and each time the judge keeps failing.`,
		Example: "  vitals alerts\n  vitals alerts test",
		Args:    needs(`no argument but "test"`, 0, 0),
		RunE:    a.withSettings(func(ctx context.Context, _ []string) error { return a.listAlerts(ctx, limit) }),
	}
	command.Flags().IntVarP(&limit, "limit", "n", 20, "at most `N` alerts; 0 for all")
	command.AddCommand(&cobra.Command{
		Use:     "test",
		Short:   "Post a test alert to the webhook",
		Example: "  vitals alerts test",
		Args:    noArguments,
		RunE:    a.withSettings(a.testAlert),
	})
	return command
}

func (a *app) listAlerts(ctx context.Context, limit int) error {
	if limit < 0 {
		return usagef("--limit can't be negative; 0 means all")
	}
	if err := a.openExistingStore(ctx); err != nil {
		return err
	}
	alerts, err := a.store.Alerts(ctx, cmp.Or(limit, math.MaxInt32))
	if err != nil {
		return err
	}
	if need := a.settings.Need(consent.AlertsWebhook); need.Destination == "" {
		a.warn("no webhook is set here, and workers without one look for no alerts; set VITALS_ALERTS_URL")
	} else if err := consent.Check(a.settings.Root, need); err != nil {
		a.warn("%v", err)
	}
	switch {
	case a.json:
		return printEach(a, alerts)
	case len(alerts) == 0:
		a.warn("no alert has been raised")
	default:
		a.out.Alerts(alerts)
	}
	return nil
}

func (a *app) testAlert(ctx context.Context, _ []string) error {
	need := a.settings.Need(consent.AlertsWebhook)
	if need.Destination == "" {
		return usagef("no webhook is set; set VITALS_ALERTS_URL, or alerts.url in %s", a.settings.File())
	}
	if err := a.askConsent(ctx, need); err != nil {
		return err
	}
	alert, err := pipeline.SendTestAlert(ctx, a.settings)
	if err != nil {
		return err
	}
	if a.json {
		return a.printJSON(alert)
	}
	a.out.Say("%s took the test alert.", need.Destination)
	return nil
}
