// Package doctor checks an installation of vitals. It creates no state root, and
// no store.
package doctor

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/vitals/vitals/cmd/internal/hosts"
	"github.com/vitals/vitals/cmd/internal/terminal"
	"github.com/vitals/vitals/internal/config"
)

// Trouble that is older than this is taken to be over.
const recent = 24 * time.Hour

// Examine makes every check. One that fails stops only those that build on it.
func Examine(ctx context.Context, version string, known []hosts.Host) []hosts.Check {
	env, err := hosts.NewEnv(version, "")
	if err != nil {
		failure := hosts.Fail("state root", err.Error(), "set VITALS_HOME to a folder of your own")
		return append([]hosts.Check{failure}, skipped("there is no state root", "settings", "store", "queue", "formats", "consent", "judge", "hosts")...)
	}

	settings, err := env.Settings()
	checks := []hosts.Check{checkRoot(env.Root), checkPermissions(env.Root, settings)}
	if err != nil {
		checks = append(checks, hosts.Fail("settings", err.Error(), "correct or remove that setting"))
		checks = append(checks, skipped("the settings are wrong", "store", "queue", "formats", "consent", "judge")...)
	} else {
		stored, status := checkStore(ctx, settings)
		checks = append(checks, checkVariables(settings), stored, checkQueue(status), checkFormats(ctx, settings, stored))
		checks = append(checks, checkConsent(settings), checkJudge(ctx, settings, status))
	}

	for _, host := range known {
		found := host.Check(ctx, env)
		if len(found) == 0 {
			found = skipped("vitals is not installed there", host.Name)
		}
		checks = append(checks, found...)
	}
	checks = append(checks, checkUnrollTraces()...)
	return append(checks, checkHooks(env))
}

func skipped(why string, names ...string) (checks []hosts.Check) {
	for _, name := range names {
		checks = append(checks, hosts.Skip(name, why))
	}
	return checks
}

// checkVariables notices a misspelt variable, which every command passes over.
func checkVariables(settings *config.Settings) hosts.Check {
	if unknown := settings.UnknownVariables(os.Environ()); len(unknown) > 0 {
		return hosts.Warn("settings", "are valid, but none is named by "+strings.Join(unknown, ", "), `"vitals config" lists the keys; a variable is VITALS_ and the key in capitals`)
	}
	return hosts.Pass("settings", "are valid")
}

// checkHooks looks at what hooks have left behind, since they can't tell anybody.
func checkHooks(env hosts.Env) hosts.Check {
	const name = "hooks"
	problems, err := env.Activities(time.Now().Add(-recent))
	latest := ""
	if len(problems) > 0 {
		last := problems[len(problems)-1]
		latest = fmt.Sprintf("; the latest problem, of %s: %s", last.Source, last.Message)
	}
	switch stranded := env.Stranded(); {
	case stranded > 0:
		return hosts.Fail(name, "left "+terminal.Count(stranded, "log")+" unscored"+latest, "vitals hook "+hosts.DrainFlag)
	case err != nil:
		return hosts.Skip(name, err.Error())
	case len(problems) > 0:
		return hosts.Warn(name, "logged "+terminal.Count(len(problems), "problem")+" in the last day"+latest, "read "+env.ActivityFile())
	case !env.HasHandedOff():
		return hosts.Skip(name, "none has handed a session over yet")
	}
	return hosts.Pass(name, "have left nothing unscored, and logged no problem in the last day")
}
