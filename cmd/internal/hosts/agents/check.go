package agents

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/vitals/vitals/cmd/internal/hosts"
	"github.com/vitals/vitals/cmd/internal/hosts/agents/internal/jsonedit"
)

// An installation is an agent's file of hooks, with one of vitals for each event.
type installation struct {
	*agent
	path     string
	text     []byte
	settings *jsonedit.Node
}

func (a *agent) check(ctx context.Context, env hosts.Env) []hosts.Check {
	home, err := env.Folder(a.homeVariable, a.homeFolder)
	if err != nil {
		return []hosts.Check{hosts.Skip(a.name, err.Error())}
	}
	in := &installation{agent: a, path: filepath.Join(home, a.hooksFile)}
	if in.text, err = hosts.ReadFile(in.path); err != nil {
		return []hosts.Check{hosts.Skip(a.name, err.Error())}
	}
	fail := func(detail string) []hosts.Check {
		return []hosts.Check{hosts.Fail(a.name, detail, "vitals install "+a.name)}
	}
	command := filepath.Join(home, a.commandFiles(env)[0].path)
	body, _ := os.ReadFile(command) // one that can't be read is as good as missing
	hasCommand := bytes.Contains(body, []byte(ownMark))
	switch hasHooks := bytes.Contains(in.text, []byte(" hook "+a.name+" ")); {
	case !hasHooks && !hasCommand:
		return nil
	case !hasHooks:
		return fail("has lost the hooks of vitals from " + in.path)
	}
	if in.settings, err = a.parse(in.text); err != nil {
		return []hosts.Check{hosts.Fail(a.name, fmt.Sprintf("%s: %v", in.path, err), "correct "+in.path)}
	}

	var wiring hosts.Check
	checked := ""
	for _, event := range a.events {
		switch line := a.ownHandler(in.settings, event).Get("command").Text(); line {
		case "":
			return fail("lacks the " + event + " hook")
		case checked:
		default:
			binary, root, _ := hosts.FindHookCommand(line, a.name)
			if wiring, checked = env.CheckWiring(ctx, a.name, binary, root), line; wiring.Status != hosts.OK {
				return []hosts.Check{wiring}
			}
		}
	}
	if !hasCommand {
		return fail("lacks " + command)
	}
	if obstacle, found := a.obstacle(in); found {
		return []hosts.Check{obstacle}
	}
	if a.distrust != nil {
		if distrust, found := a.distrust(in); found {
			return []hosts.Check{distrust}
		}
	}
	if names := variablesInUse(env); len(names) > 0 {
		return []hosts.Check{wiring, hosts.Skip(a.name, "whether it starts with "+strings.Join(names, ", ")+"; what is in config.toml always holds")}
	}
	return []hosts.Check{wiring}
}
