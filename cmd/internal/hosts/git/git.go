// Package git installs hooks that name, before a commit or a push, the agent
// sessions that edited its files and went badly.
package git

import (
	"context"
	"fmt"
	"time"

	"github.com/vitals/vitals/cmd/internal/hosts"
)

const (
	hostName  = "git"
	preCommit = "pre-commit"
	prePush   = "pre-push"
)

var hookNames = []string{preCommit, prePush}

// Host is the entry for the registry of hosts. It acts on the repository of the
// working directory.
var Host = hosts.Host{
	Name: hostName, Flags: []string{"strict"},
	Install: func(ctx context.Context, plan *hosts.Plan, options hosts.Options) error {
		r, err := Open(ctx, ".")
		if err != nil {
			return err
		}
		return r.Install(plan, options)
	},
	Uninstall: func(ctx context.Context, plan *hosts.Plan) error {
		r, err := Open(ctx, ".")
		if err != nil {
			return err
		}
		return r.Uninstall(plan)
	},
	Check: func(ctx context.Context, env hosts.Env) []hosts.Check {
		if r, err := Open(ctx, "."); err == nil {
			return r.Check(ctx, env)
		}
		return nil
	},
	Hook: runHook, HookLimit: 10 * time.Second,
}

// Check looks the hooks over. It returns nil if neither is installed.
func (r *Repository) Check(ctx context.Context, env hosts.Env) []hosts.Check {
	fix := "vitals install git"
	if r.IsStrict() {
		fix += " --strict"
	}
	var check hosts.Check
	installed := 0
	for _, name := range hookNames {
		h := r.hook(name)
		binary, root, found := hosts.FindHookCommand(h.block(), hostName)
		if found {
			installed++
		}
		switch {
		case check.Status == hosts.Failed:
		case !found:
			check = hosts.Fail(hostName, fmt.Sprintf("%s doesn't call vitals", h.path), fix)
		case !h.isExecutable():
			check = hosts.Fail(hostName, fmt.Sprintf("%s is not executable, so git skips it", h.path), fix)
		default:
			if check = env.CheckWiring(ctx, hostName, binary, root); check.Fix != "" {
				check.Fix = fix
			}
		}
	}
	if installed == 0 {
		return nil
	}
	if check.Status == hosts.OK {
		check.Detail += map[bool]string{true: ", strictly", false: ", as advice"}[r.IsStrict()]
	}
	return []hosts.Check{check}
}
