package main

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/vitals/vitals/cmd/internal/hosts"
)

func newHookCommand(*app) *cobra.Command {
	return &cobra.Command{
		Use:   "hook HOST",
		Short: "What an installed host calls",
		Long: `Take a host's event from standard input, hand the work to a process in the
background, and return. It always exits 0, and writes what went wrong to
activity.log in the state root. --home DIR names that root.`,
		Example:            "  vitals hook claude-code < event.json",
		DisableFlagParsing: true,
		ValidArgs:          hostNames(),
		Run: func(command *cobra.Command, args []string) { // for help, and after a flag such as --json
			if asksForHelp(args) {
				_ = command.Help() // prints its own error
				return
			}
			hook(slices.DeleteFunc(args, func(arg string) bool { return arg == "--json" || arg == "--demo" }))
		},
	}
}

// runHook comes before cobra, whose refusals exit with 2. To a host, that
// status is an order to block the agent.
func runHook(args []string) (handled bool) {
	if handled = len(args) > 0 && args[0] == "hook" && !asksForHelp(args[1:]); handled {
		hook(args[1:])
	}
	return handled
}

func asksForHelp(args []string) bool {
	return slices.Equal(args, []string{"--help"}) || slices.Equal(args, []string{"-h"})
}

func hook(args []string) {
	defer func() { _ = recover() }() // of the logging itself; RunHook and Drain log their own
	signal.Ignore(syscall.SIGPIPE)   // a host may have stopped listening

	var root string
	if at := slices.Index(args, "--home"); at >= 0 && at+1 < len(args) {
		root, args = args[at+1], slices.Concat(args[:at], args[at+2:])
	}
	env, err := hosts.NewEnv(version, root)
	if err != nil {
		fmt.Fprintln(os.Stderr, "vitals:", err)
		return
	}
	if len(args) == 0 {
		args = []string{""}
	}
	switch host, err := hostNamed(args[0]); {
	case args[0] == hosts.DrainFlag:
		env.Drain()
	case err != nil:
		fmt.Fprintln(os.Stderr, "vitals:", err)
		env.Log("hook", err)
	case host.Hook == nil:
		env.Log(host.Name, errors.New("this host has no hook"))
	default:
		host.RunHook(hosts.Call{Env: env, Args: args[1:], Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr})
	}
}
