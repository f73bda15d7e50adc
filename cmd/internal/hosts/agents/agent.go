// Package agents installs vitals into Claude Code and Codex, which have the
// same kind of hooks, and answers those.
package agents

import (
	"bytes"
	"context"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/vitals/vitals/cmd/internal/hosts"
)

// An agent has what sets one of them apart.
type agent struct {
	name, title string
	// Its folder is the one that homeVariable names, or homeFolder in the user's.
	homeVariable, homeFolder string
	// hooksFile and the paths of commandFiles are in that folder.
	hooksFile    string
	commandFiles func(hosts.Env) []file
	// events are the hooks to install.
	events []string
	// typed is what a person types to ask vitals.
	typed         string
	hasStatusLine bool
	// hidesPrompt is set where a hook can ask not to have the prompt repeated under its answer.
	hidesPrompt bool
	// powerShell is set where that runs the hooks on Windows.
	powerShell bool
	// afterInstall tells the person what is left to do.
	afterInstall string
	// obstacle finds what keeps the agent from running any hook, and distrust
	// what keeps it from running those of vitals. The second may be nil.
	obstacle, distrust func(in *installation) (check hosts.Check, found bool)
}

type file struct{ path, content string }

// ownMark is in each file that is vitals' alone.
const ownMark = "Written by vitals install."

func (a *agent) host() hosts.Host {
	host := hosts.Host{
		Name: a.name, Install: a.install, Uninstall: a.uninstall, Check: a.check,
		Hook: a.hook, HookLimit: (promptTimeout - 5) * time.Second,
	}
	if a.hasStatusLine {
		host.Flags = []string{"status-line"}
	}
	return host
}

// command returns the line that the agent's shell runs.
func (a *agent) command(env hosts.Env, args ...string) string {
	command := env.HookCommand(a.name, args...)
	switch {
	case runtime.GOOS != "windows": // even a program that is gone, or killed, must not fail the agent
		return command + " || true"
	case a.powerShell:
		return "& " + hosts.ForPowerShell(command)
	}
	return command
}

// isOwn reports whether some vitals wrote this very command. One that a person
// has built around it is theirs.
func (a *agent) isOwn(command string, args ...string) bool {
	binary, root, found := hosts.FindHookCommand(command, a.name)
	return found && command == a.command(hosts.Env{Binary: binary, Root: root}, args...)
}

func (a *agent) install(_ context.Context, plan *hosts.Plan, options hosts.Options) error {
	home, err := plan.Folder(a.homeVariable, a.homeFolder)
	if err != nil {
		return err
	}
	plan.Note("%s", a.afterInstall)
	err = plan.Edit(filepath.Join(home, a.hooksFile), 0o600, func(text []byte) ([]byte, error) {
		if text, err = a.addHooks(text, a.command(plan.Env)); err != nil {
			return nil, err
		}
		if a.noteObstacle(plan, filepath.Join(home, a.hooksFile), text); !a.hasStatusLine {
			return text, nil
		}
		return a.addStatusLine(text, plan, options.StatusLine)
	})
	if err != nil {
		return err
	}
	for _, f := range a.commandFiles(plan.Env) {
		path := filepath.Join(home, f.path)
		if old, err := hosts.ReadFile(path); err != nil {
			return err
		} else if old != nil && !bytes.Contains(old, []byte(ownMark)) {
			return fmt.Errorf("%s is your own, and vitals needs that name; rename it", path)
		}
		if err := plan.Write(path, []byte(f.content), 0o600); err != nil {
			return err
		}
	}
	if names := variablesInUse(plan.Env); len(names) > 0 {
		plan.Note("%s may start without %s. Move what you set there into config.toml in the state root.", a.title, strings.Join(names, ", "))
	}
	return nil
}

func (a *agent) noteObstacle(plan *hosts.Plan, path string, text []byte) {
	settings, _ := a.parse(text) // vitals has just edited it
	if check, found := a.obstacle(&installation{a, path, text, settings}); found && check.Status == hosts.Failed {
		plan.Note("Nothing is scored yet: %s %s. To put that right, %s.", a.title, check.Detail, check.Fix)
	}
}

func (a *agent) uninstall(_ context.Context, plan *hosts.Plan) error {
	home, err := plan.Folder(a.homeVariable, a.homeFolder)
	if err != nil {
		return err
	}
	if err := plan.Undo(filepath.Join(home, a.hooksFile), a.removeOwn); err != nil {
		return err
	}
	for _, f := range a.commandFiles(plan.Env) {
		path := filepath.Join(home, f.path)
		old, err := hosts.ReadFile(path)
		if err == nil && bytes.Contains(old, []byte(ownMark)) {
			err = plan.Remove(path)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// variablesInUse names the variables that change where or how a session is
// stored. An agent that is started from an editor or a dock won't have them.
func variablesInUse(env hosts.Env) (names []string) {
	settings, err := env.Settings()
	if err != nil {
		return nil
	}
	for _, entry := range settings.Entries() {
		section, _, _ := strings.Cut(entry.Key, ".")
		if entry.Source == entry.Variable && (entry.Key == "database.url" || section == "redact" || section == "score") {
			names = append(names, entry.Variable)
		}
	}
	return names
}

// instructions is the body of the command. The model gets it only where the
// hook hasn't answered. sessionID is what stands for the session's id there.
func instructions(env hosts.Env, sessionID string) string {
	return fmt.Sprintf(`<!-- %s -->
The user asks how this session is going. Run this command, and show its output
unchanged:

    VITALS_HOME=%s %s show "%s"

It opens a database in that folder, so in a sandbox it needs the user's approval.
Change nothing, and record no rating. If the user gave just a rating, or the
command fails, say that the hooks of vitals didn't answer and that "vitals doctor"
can tell why.
`, ownMark, hosts.Quote(filepath.ToSlash(env.Root)), hosts.Quote(filepath.ToSlash(env.Binary)), sessionID)
}
