// Command vitals gives each of an AI agent's sessions a health score, from the
// logs that the agent already writes.
package main

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

const (
	exitOK        = 0
	exitFailed    = 1
	exitUsage     = 2
	exitUndecided = 3
)

func main() {
	if runHook(os.Args[1:]) {
		return
	}
	os.Exit(run())
}

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // so that a second Ctrl-C ends the process at once

	a := newApp(os.Stdin, os.Stdout, os.Stderr)
	defer a.close()
	command, err := newRoot(a).ExecuteContextC(ctx)
	if err == nil {
		err = a.stdout.Flush()
	} else if ctx.Err() != nil { // each driver has its own words for this
		err = ctx.Err()
	}
	return exitStatus(a, command, err)
}

// A usageError is a wrong command line or setting.
type usageError struct{ error }

// errReported fails a command that has already said why.
var errReported = errors.New("failed")

// errUndecided ends a gate that has said it can't tell.
var errUndecided = errors.New("undecided")

func exitStatus(a *app, command *cobra.Command, err error) int {
	_, isUsage := errors.AsType[usageError](err)
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, errUndecided):
		return exitUndecided
	case errors.Is(err, errReported):
	case errors.Is(err, context.Canceled):
		a.warn("interrupted; what was stored is kept")
	case !a.started: // cobra refused the command line
		a.warn("%v\nRun \"%s --help\" for an example.", err, command.CommandPath())
		return exitUsage
	case isUsage:
		a.warn("%v", err)
		return exitUsage
	default:
		a.warn("%v%s", err, a.advice(err))
	}
	return exitFailed
}
