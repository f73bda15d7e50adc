package main

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/vitals/vitals/cmd/internal/terminal"
	"github.com/vitals/vitals/internal/accuracy"
	"github.com/vitals/vitals/internal/config"
	"github.com/vitals/vitals/scoring/signals"
)

func newSignalsCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "signals [NAME]",
		Short: "List the signals, or explain one",
		Example: `  vitals signals
  vitals signals unsupported_success_claim`,
		Args:      needs("one signal's name", 0, 1),
		ValidArgs: signalNames(),
		RunE:      a.withSettings(a.signals),
	}
}

func (a *app) signals(ctx context.Context, names []string) error {
	if len(names) == 1 {
		if err := config.CheckSignal(names[0]); err != nil {
			return usageError{err}
		}
	}
	weights := a.weights(ctx)
	var infos []terminal.SignalInfo
	for _, signal := range signals.All() {
		if len(names) == 0 || slices.Contains(names, signal.Name) {
			info := terminal.SignalInfo{Signal: signal, Measured: accuracy.Reference(signal.Name)}
			info.Points, info.Enabled = weights.Points[signal.Name]
			infos = append(infos, info)
		}
	}

	switch {
	case a.json:
		return printEach(a, infos)
	case len(names) == 1:
		a.out.Signal(infos[0])
	default:
		a.out.Signals(infos)
	}
	return nil
}
