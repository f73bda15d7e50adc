package bridge

import (
	"context"
	"path/filepath"

	"github.com/vitals/vitals/cmd/internal/hosts"
	"github.com/vitals/vitals/cmd/internal/hosts/git"
)

// git manages the hooks for the model, which may not lift a gate that a person
// has set, nor reach past the repository that it names.
func (c *call) git(ctx context.Context) error {
	if !filepath.IsAbs(c.Repository) {
		return refuse("repository must be an absolute path")
	}
	repository, err := git.Open(ctx, c.Repository)
	if err != nil {
		return refusal{err}
	}
	plan := &hosts.Plan{Env: c.Env}
	switch {
	case c.Verb == "status":
		checks := repository.Check(ctx, c.Env)
		for _, check := range checks {
			c.say("%s: %s", check.Status, check.Detail)
		}
		if len(checks) == 0 {
			c.say("The hooks are not installed in %s.", repository.Hooks)
		}
		return nil
	case c.Verb != "install" && c.Verb != "uninstall":
		return refuse("action must be status, install or uninstall")
	case repository.IsStrict():
		return refuse("a person installed these hooks as strict, and only a person should change them")
	case repository.SharesHooks():
		return refuse("other repositories can use the hooks in %s, so only a person should change them", repository.Hooks)
	case c.Verb == "install":
		err = repository.Install(plan, hosts.Options{})
	default:
		err = repository.Uninstall(plan)
	}
	changes := plan.Describe(c.printable)
	if err == nil {
		err = plan.Apply()
	}
	if err != nil {
		return refusal{err}
	}
	for _, change := range changes {
		c.say("Done: %s %s", change.Action, change.Path)
	}
	if len(changes) == 0 {
		c.say("Nothing needed to change.")
	}
	return nil
}
