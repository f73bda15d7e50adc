package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/vitals/vitals/cmd/internal/hosts"
	"github.com/vitals/vitals/cmd/internal/hosts/agents"
	"github.com/vitals/vitals/cmd/internal/hosts/git"
	"github.com/vitals/vitals/cmd/internal/hosts/hermes"
	"github.com/vitals/vitals/cmd/internal/selection"
	"github.com/vitals/vitals/cmd/internal/terminal"
)

var allHosts = []hosts.Host{agents.ClaudeCode, agents.Codex, hermes.Host, git.Host}

func hostNames() []string {
	var names []string
	for _, host := range allHosts {
		names = append(names, host.Name)
	}
	return names
}

func hostNamed(name string) (hosts.Host, error) {
	if at := slices.Index(hostNames(), name); at >= 0 {
		return allHosts[at], nil
	}
	return hosts.Host{}, usagef("%q is not a host; they are %s", name, selection.Joined(hostNames()))
}

func newInstallCommand(a *app) *cobra.Command {
	var options hosts.Options
	command := &cobra.Command{
		Use:   "install HOST",
		Short: "Score sessions from inside an agent, or check commits",
		Long: `Add vitals to a host: ` + selection.Joined(hostNames()) + `. The change is shown
first, each edited file gets a backup, and a second run changes nothing.`,
		Example: "  vitals install claude-code --dry-run\n  vitals install codex --yes\n  vitals install git --strict",
	}
	command.Flags().BoolVar(&options.Strict, "strict", false, "git: stop the commit or push, and don't just warn")
	command.Flags().BoolVar(&options.StatusLine, "status-line", false, "claude-code: add a status line, if you have none")
	return a.changesHost(command, "Installed vitals into %s.", "vitals is already installed into %s.", func(ctx context.Context, host hosts.Host, plan *hosts.Plan) error {
		for _, flag := range []string{"strict", "status-line"} {
			if command.Flags().Changed(flag) && !slices.Contains(host.Flags, flag) {
				return usagef("--%s is not for %s", flag, host.Name)
			}
		}
		return host.Install(ctx, plan, options)
	})
}

func newUninstallCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:     "uninstall HOST",
		Short:   "Take out what install added",
		Long:    "Take out of a host exactly what install added. Stored sessions stay.",
		Example: "  vitals uninstall claude-code",
	}
	return a.changesHost(command, "Removed vitals from %s.", "vitals is not installed into %s.", func(ctx context.Context, host hosts.Host, plan *hosts.Plan) error {
		return host.Uninstall(ctx, plan)
	})
}

// changesHost completes a command that plans a change, shows it, asks and makes it.
func (a *app) changesHost(command *cobra.Command, done, needless string, fill func(context.Context, hosts.Host, *hosts.Plan) error) *cobra.Command {
	var yes, dryRun bool
	command.Flags().BoolVarP(&yes, "yes", "y", false, "don't ask; needed where there is no terminal")
	command.Flags().BoolVar(&dryRun, "dry-run", false, "show the change, and don't make it")
	command.Args, command.ValidArgs = needs("a host: "+selection.Joined(hostNames()), 1, 1), hostNames()
	command.RunE = a.withSettings(func(ctx context.Context, args []string) error {
		host, err := hostNamed(args[0])
		if err != nil {
			return err
		} else if a.demo {
			return usagef("%s takes no --demo: a host's sessions are real", command.Name())
		}
		plan := &hosts.Plan{}
		if plan.Env, err = hosts.NewEnv(version, a.settings.Root); err != nil {
			return err
		}
		if err := fill(ctx, host, plan); err != nil {
			return err
		}

		report := terminal.HostChanges{Host: host.Name, Changes: plan.Describe(a.printable), Notes: plan.Notes}
		if !a.json {
			a.out.FileChanges(report.Changes)
		}
		outcome := fmt.Sprintf(needless, host.Name)
		switch {
		case plan.IsEmpty():
		case dryRun:
			outcome = "Nothing was changed, since this is a dry run."
		default:
			if err := a.confirmChanges(ctx, yes); err != nil {
				return err
			}
			if err := plan.Apply(); err != nil {
				return err
			}
			outcome, report.Applied = fmt.Sprintf(done, host.Name), true
		}
		if a.json {
			return a.printJSON(report)
		}
		a.out.Notice(terminal.Clean(strings.Join(append([]string{outcome}, plan.Notes...), "\n\n")))
		return nil
	})
	return command
}

func (a *app) confirmChanges(ctx context.Context, yes bool) error {
	if yes {
		return nil
	}
	if file, ok := a.stdin.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) || a.json {
		return usagef("nothing was changed; add --yes to make this change without being asked")
	}
	if err := a.stdout.Flush(); err != nil {
		return err
	}
	fmt.Fprint(a.stderr, "Make this change? [y/N] ")
	if agreed, err := terminal.ReadYes(ctx, a.stdin); err != nil || agreed {
		return err
	}
	return errors.New("nothing was changed")
}
