// Package hermes installs vitals into hermes.
package hermes

import (
	"context"
	"errors"

	"github.com/vitals/vitals/cmd/internal/hosts"
)

// Host is the entry for the registry of hosts.
var Host = hosts.Host{
	Name:      "hermes",
	Install:   func(context.Context, *hosts.Plan, hosts.Options) error { return errors.ErrUnsupported },
	Uninstall: func(context.Context, *hosts.Plan) error { return errors.ErrUnsupported },
	Check:     func(context.Context, hosts.Env) []hosts.Check { return nil },
}
