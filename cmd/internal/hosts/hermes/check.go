package hermes

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/vitals/vitals/cmd/internal/hosts"
)

// check gives a line for each profile that has the plugin, or expects it.
func check(ctx context.Context, env hosts.Env) (checks []hosts.Check) {
	all, _ := homes(env) // no home, no installation
	active, _ := activeHome(env)
	for i, path := range all {
		h := home(path)
		if _, err := os.Stat(h.plugin("")); errors.Is(err, os.ErrNotExist) && h.checkEnabled() != nil {
			continue
		}
		c := h.check(ctx, env)
		if i > 0 {
			c.Name += " (" + filepath.Base(path) + ")"
		}
		switch {
		case c.Fix == "" || h == active:
		case i == 0: // HERMES_HOME can't name the default profile while another is active
			c.Fix = "hermes profile use default && env -u HERMES_HOME " + c.Fix
		default:
			c.Fix = "HERMES_HOME=" + hosts.Quote(path) + " " + c.Fix
		}
		checks = append(checks, c)
	}
	return checks
}

func (h home) check(ctx context.Context, env hosts.Env) hosts.Check {
	s, err := h.settings()
	if err == nil {
		err = h.checkFiles(env.Version)
	}
	if err == nil {
		err = h.checkEnabled()
	}
	if err != nil {
		return hosts.Fail(hostName, err.Error(), "vitals install hermes")
	}
	return env.CheckWiring(ctx, hostName, s.Binary, s.StateRoot)
}

func (h home) checkFiles(version string) error {
	manifest, _ := hosts.ReadFile(h.plugin(manifestFile)) // or it differs, below
	if match := versionLine.FindSubmatch(manifest); match != nil && string(match[1]) != version {
		return fmt.Errorf("the plugin is version %s, and this is %s", match[1], version)
	}
	for name, want := range pluginFiles(version) {
		if got, err := hosts.ReadFile(h.plugin(name)); err != nil || !bytes.Equal(got, want) {
			return fmt.Errorf("the files in %s are not those of this vitals", h.plugin(""))
		}
	}
	return nil
}

func (h home) checkEnabled() error {
	before, err := hosts.ReadFile(h.config())
	if err != nil {
		return err
	}
	if after, err := enable(before); err != nil {
		return fmt.Errorf("%s: %w", h.config(), err)
	} else if !bytes.Equal(before, after) {
		return fmt.Errorf("%s doesn't enable the plugin", h.config())
	}
	return nil
}
