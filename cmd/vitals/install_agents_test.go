package main

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vitals/vitals/cmd/internal/terminal"
	"github.com/vitals/vitals/internal/testenv"
)

const claudeSettings = ".claude/settings.json"

// homeFiles returns the content of each file in the home folder, and "/" for a folder.
func (u *user) homeFiles() map[string]string {
	u.t.Helper()
	files := map[string]string{}
	walk(u.t, u.home, func(path string, info fs.FileInfo) {
		name, _ := filepath.Rel(u.home, path)
		if files[filepath.ToSlash(name)] = "/"; !info.IsDir() {
			content, err := os.ReadFile(path)
			must(u.t, err)
			files[filepath.ToSlash(name)] = string(content)
		}
	})
	return files
}

func TestUninstallGivesAnAgentsFolderBackAsItWas(t *testing.T) {
	t.Parallel()
	for host, file := range map[string]string{"claude-code": claudeSettings, "codex": ".codex/hooks.json"} {
		for _, content := range []string{"absent", "", "{\r\n\t\"hooks\": { \"Stop\": [ ] }\r\n}"} {
			u := newUser(t)
			if content != "absent" {
				u.write(file, content)
			}
			before := u.homeFiles()
			u.run("install", host, "--yes").prints("Installed", "hook "+host)
			installed := u.homeFiles()
			if backup, kept := installed[file+".vitals-backup"]; content != "absent" && (!kept || backup != content) {
				t.Errorf("the backup of %q is %q", content, backup)
			}
			u.run("install", host).prints("already installed")
			equal(t, u.homeFiles(), installed)
			u.run("uninstall", host, "--yes").prints("Removed")
			equal(t, u.homeFiles(), before)
			u.run("uninstall", host).prints("not installed")
		}
	}
}

func TestInstallChangesNothingUntilItIsAgreedTo(t *testing.T) {
	t.Parallel()
	u, secret := newUser(t), testenv.Secret()
	u.write(claudeSettings, "{\n  \"apiKey\": \""+secret+"\"\n}\n")
	before := u.homeFiles()

	u.run("install", "claude-code", "--dry-run", "--yes").prints("edit "+u.path(claudeSettings), `+  "hooks": {`, "apiKey", "dry run").omits(secret)
	u.try("install", "claude-code").exits(exitUsage).warns("--yes")
	u.try("install", "claude-code", "--strict", "--yes").exits(exitUsage).warns("--strict")
	u.try("install", "emacs", "--yes").exits(exitUsage).warns("claude-code")
	planned := decode[terminal.HostChanges](u.run("install", "claude-code", "--dry-run", "--json"))
	equal(t, []any{planned.Applied, planned.Changes[0].Action, planned.Changes[1].Action}, []any{false, "edit", "create"})
	answer := func(text string) {
		cmd := u.command("install", "claude-code")
		screen := startOnTerminal(t, cmd)
		_, err := io.WriteString(screen, text)
		must(t, err)
		_, _ = io.ReadAll(screen) // Linux reports the end as an error
		_ = cmd.Wait()            // the files tell
	}
	answer("\n")
	equal(t, u.homeFiles(), before)
	if _, err := os.Stat(u.db.Root); err == nil {
		t.Error("the state root was created")
	}
	answer("y\n")
	u.run("install", "claude-code").prints("already installed")
}

func TestInstallRefusesWhatItCannotEditSafely(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ file, content, want string }{
		{claudeSettings, "{\n  \"model\": \"a\",\n  \"hooks\": ", "line 3 is not valid JSON"},
		{claudeSettings, "{\n  // mine\n}", "line 2 has a comment"},
		{claudeSettings, `["hooks"]`, "not a JSON object"},
		{claudeSettings, `{"hooks": []}`, `"hooks" is not an object`},
		{claudeSettings, `{"hooks": {"Stop": {}}}`, `"Stop" in "hooks" is not a list`},
		{".claude/commands/vitals.md", "Take my pulse.", "is your own"},
	} {
		u := newUser(t)
		path := u.write(c.file, c.content)
		before := u.homeFiles()
		u.try("install", "claude-code", "--yes").exits(exitFailed).warns(path, c.want)
		equal(t, u.homeFiles(), before)
	}
}

func TestUninstallKeepsWhatThePersonChangedSince(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u = u.with("CLAUDE_CONFIG_DIR=" + u.path("my claude"))
	const file = "my claude/settings.json"
	const mine = `{
    "model": "heron",
    "statusLine": {"type": "command", "command": "my-line"},
    "hooks": {
        "Stop": [
            {"hooks": [{"type": "command", "command": "make fmt && vitals hook claude-code --home /mine"}]}
        ]
    }
}`
	u.write(file, mine)
	u.run("install", "claude-code", "--yes", "--status-line").prints("Your own status line stays")
	u.write(file, strings.Replace(u.homeFiles()[file], "heron", "egret", 1))

	moved := u.withAnotherStore()
	moved.run("install", "claude-code", "--yes")
	if now := u.homeFiles()[file]; strings.Contains(now, u.db.Root) || strings.Count(now, moved.db.Root) != 5 {
		t.Errorf("want each of five hooks moved to %s:\n%s", moved.db.Root, now)
	}
	moved.run("uninstall", "claude-code", "--yes")
	equal(t, u.homeFiles()[file], strings.Replace(mine, "heron", "egret", 1))
}

func TestInstallSaysWhyTheAgentWillRunNoHook(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ host, file, content, want string }{
		{"claude-code", claudeSettings, `{"disableAllHooks": true}`, "remove disableAllHooks"},
		{"codex", ".codex/hooks.json", "\ufeff{}", "byte order mark"},
		{"codex", ".codex/config.toml", "features.hooks = false", "features.hooks is false"},
	} {
		u := newUser(t)
		u.run("install", c.host, "--dry-run").omits("Nothing is scored yet")
		u.write(c.file, c.content)
		holds(t, u.run("install", c.host, "--yes").stdout, "Nothing is scored yet", c.want)
	}
}
