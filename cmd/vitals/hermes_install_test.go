package main

import (
	"os"
	"strings"
	"testing"

	"github.com/vitals/vitals/cmd/internal/hosts"
)

func (u *user) contentOf(name string) string {
	u.t.Helper()
	content, err := os.ReadFile(u.path(name))
	must(u.t, err)
	return string(content)
}

func TestHermesInstallGoesToTheActiveHomeAndComesOutAgain(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.with("HERMES_HOME="+u.path(".hermes/profiles/typo")).try("install", "hermes", "--yes").exits(exitFailed).warns("there is no Hermes profile")
	u.run("install", "hermes", "--yes").prints("Installed", "has not run")
	u.diagnoses("hermes", hosts.OK, version)
	u.run("uninstall", "hermes", "--yes")
	equal(t, u.homeFiles(), newUser(t).homeFiles())

	const config, work = "# mine\nplugins:\n  entries: {}\n", ".hermes/profiles/work/"
	u.write(work+"config.yaml", config)
	u.write(work+"plugins/vitals/of_an_older_version.py", "")
	u.write(".hermes/active_profile", "work\r\n")
	u.run("install", "hermes", "--yes").prints("Installed")
	u.run("install", "hermes", "--yes").prints("already installed")
	holds(t, u.contentOf(work+"config.yaml"), "# mine", "enabled: [vitals]")
	for _, absent := range []string{".hermes/plugins", work + "plugins/vitals/of_an_older_version.py"} {
		if _, err := os.Stat(u.path(absent)); err == nil {
			t.Errorf("%s exists", absent)
		}
	}

	u.run("uninstall", "hermes", "--yes")
	left, err := os.ReadDir(u.path(work + "plugins"))
	if got := u.contentOf(work + "config.yaml"); got != config || len(left) > 0 {
		t.Errorf("uninstall left %q and %v, %v", got, left, err)
	}
	u.run("uninstall", "hermes", "--yes").prints("not installed")
}

func TestHermesInstallRefusesAConfigThatItCannotParse(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.write(".hermes/config.yaml", "model: [\n")
	u.try("install", "hermes", "--yes").exits(exitFailed).warns("config.yaml", "left alone")
	if _, err := os.Stat(u.path(".hermes/plugins")); err == nil {
		t.Error("the plugin was written all the same")
	}
}

func TestBridgeAnswersBadRequestsWithAnError(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	home := `"home":"` + strings.ReplaceAll(u.home, `\`, `\\`) + `"`
	for request, want := range map[string]string{
		"": "takes one JSON request",
		`{"credentials":{"api_key":["hunter2"]}}`:       "takes one JSON request",
		`{"action":"grant","version":"9",` + home + `}`: "The plugin is version 9",
		`{"action":"show","home":"relative"}`:           "absolute path",
		`{"action":"show",` + home + `}`:                "names no session",
		// Credentials that nobody allowed are not used.
		`{"action":"deep","credentials":{"base_url":"http://127.0.0.1:1","model":"m"},` + home + `}`: "no judge is set",
	} {
		holds(t, decode[map[string]any](u.pipe(request, "bridge").exits(exitFailed).omits("hunter2"))["error"].(string), want)
	}
}

func TestDoctorFindsWhatIsWrongWithTheHermesPlugin(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.write(".hermes/config.yaml", "")
	u.run("install", "hermes", "--yes")
	holds(t, u.try("doctor").stdout, "hermes calls vitals "+version)
	holds(t, u.withAnotherStore().try("doctor").exits(exitFailed).stdout, "uses the state root")

	for _, fault := range []struct{ file, old, new, want string }{
		{"config.yaml", "[vitals]", "[]", "doesn't enable the plugin"},
		{"plugins/vitals/plugin.yaml", version, "0.0.1", "the plugin is version 0.0.1"},
		{"plugins/vitals/hooks.py", "import", "", "not those of this vitals"},
		{"plugins/vitals/settings.json", "{", `{"timeout_seconds": "soon",`, "timeout_seconds"},
		{"plugins/vitals/settings.json", "vitals.exe", "gone", "doesn't run"},
	} {
		u.write(".hermes/"+fault.file, strings.Replace(u.contentOf(".hermes/"+fault.file), fault.old, fault.new, 1))
		holds(t, u.try("doctor").exits(exitFailed).stdout, fault.want, "vitals install hermes")
		u.run("install", "hermes", "--yes")
	}
	holds(t, u.try("doctor").stdout, "hermes calls vitals "+version)
}
