package main

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/vitals/vitals/cmd/internal/pulse"
	"github.com/vitals/vitals/scoring/redact"
)

func newAnalyzeCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "analyze",
		Short: "Score a session in the protocol of \"pulse analyze\"",
		Long: `Read one JSON object from standard input and print one, as "pulse analyze" does,
with vitals' score and findings. Nothing is stored. For Pulse's extension for
Pi, set PULSE_EXECUTABLE=vitals.`,
		Example: "  vitals analyze < branch.json",
		Args:    noArguments,
		RunE:    a.withSettings(a.analyze),
	}
}

func (a *app) analyze(ctx context.Context, _ []string) error {
	request, err := untilDone(ctx, func() (*pulse.Request, error) {
		text, err := asText(a.stdin)
		if err != nil {
			return nil, err
		}
		return pulse.ReadRequest(text)
	})
	if ctx.Err() != nil {
		return ctx.Err()
	} else if err != nil {
		fmt.Fprintln(a.stderr, "pulse protocol error:", a.printable(err.Error()))
		os.Exit(exitUsage) // a returned error would be printed again, as vitals' own
	}
	redactor, err := redact.New(a.settings.Redact)
	if err != nil {
		return err
	}
	answer, err := request.Analyze(ctx, redactor, a.weights(ctx))
	if err != nil {
		return err
	}
	return a.printJSON(answer)
}

// untilDone leaves read behind if ctx ends first: a read of standard input can't be stopped.
func untilDone[T any](ctx context.Context, read func() (*T, error)) (*T, error) {
	var value *T
	done := make(chan error, 1)
	go func() {
		var err error
		value, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
