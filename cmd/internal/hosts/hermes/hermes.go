// Package hermes installs the vitals plugin into Hermes Agent. The plugin's
// source is in the folder plugin, and package bridge answers it.
package hermes

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/cmd/internal/hosts"
)

const (
	hostName     = "hermes"
	pluginName   = "vitals"
	manifestFile = "plugin.yaml"
	settingsFile = "settings.json"
)

// Host is the entry for the registry of hosts.
var Host = hosts.Host{Name: hostName, Install: install, Uninstall: uninstall, Check: check}

// settings is the plugin's settings.json. It names the program and the state
// root, since a gateway rarely has the PATH and variables of a person's shell.
type settings struct {
	Binary    string   `json:"binary"`
	StateRoot string   `json:"state_root"`
	Timeout   *float64 `json:"timeout_seconds,omitzero"`
}

const maxTimeout = 3600

func install(_ context.Context, plan *hosts.Plan, _ hosts.Options) error {
	h, err := activeHome(plan.Env)
	if err != nil {
		return err
	}
	switch _, err := os.Stat(string(h)); {
	case !errors.Is(err, os.ErrNotExist):
	case filepath.Base(filepath.Dir(string(h))) == "profiles": // a folder there would pass for one
		return fmt.Errorf(`there is no Hermes profile at %s; "hermes profile create" makes one`, h)
	default:
		plan.Note("Hermes has not run in %s yet. If its home is elsewhere, set HERMES_HOME.", h)
	}
	files, own := pluginFiles(plan.Version), settings{Binary: plan.Binary, StateRoot: plan.Root}
	if earlier, err := h.settings(); err == nil {
		own.Timeout = earlier.Timeout
	}
	encoded, err := json.Marshal(own, jsontext.WithIndent("  "))
	if err != nil {
		return err
	}
	files[settingsFile] = append(encoded, '\n')

	if err := h.planFolder(plan, files); err != nil {
		return err
	}
	if err := plan.Edit(h.config(), 0o600, enable); err != nil {
		return err
	}
	if !plan.IsEmpty() {
		plan.Note("Hermes loads the plugin when it next starts, so restart a running gateway. Then type /vitals in a chat.")
	}
	return nil
}

func uninstall(_ context.Context, plan *hosts.Plan) error {
	h, err := activeHome(plan.Env)
	if err != nil {
		return err
	}
	if err := plan.Undo(h.config(), disable); err != nil {
		return err
	}
	return h.planFolder(plan, nil)
}
