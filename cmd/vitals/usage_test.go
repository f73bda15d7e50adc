package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/vitals/vitals/internal/config"
	"github.com/vitals/vitals/internal/testenv/script"
	"github.com/vitals/vitals/scoring"
)

func TestEveryCommandsHelpHasAnExampleAndFits(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	var check func(*cobra.Command)
	check = func(command *cobra.Command) {
		path := strings.Fields(command.CommandPath())[1:]
		help := u.run(append(path, "--help")...).prints("Examples:").fits(80)
		equal(t, strings.Contains(command.Example, command.CommandPath()), true)
		if command.HasParent() {
			equal(t, u.run(append([]string{"help"}, path...)...).stdout, help.stdout)
		}
		for _, sub := range command.Commands() {
			check(sub)
		}
	}
	root := newRoot(newApp(os.Stdin, os.Stdout, os.Stderr))
	root.InitDefaultHelpCmd()
	check(root)
}

func TestWrongUsageExits2AndSaysWhatIsWanted(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	for line, want := range map[string]string{
		"scna":                  "Did you mean this?\n scan",
		"help nothing":          `unknown command "nothing"`,
		"scan --nothing":        `Run "vitals scan --help"`,
		"scan --demo logs":      "takes no path",
		"score":                 "needs a file",
		"show":                  "needs one session's id",
		"show a b":              `got "b" too`,
		"list red":              "takes no arguments, and got \"red\"\n",
		"list --band purple":    "the bands are green, yellow, red, none",
		"list --sort size":      "the orders are time, score",
		"list --since 03/01/26": "give a date such as",
		"list --signal gaveup":  `did you mean "gave_up"?`,
		"list --limit -1":       "can't be negative",
		"signals gaveup":        `did you mean "gave_up"?`,
		"eval logs":             "needs --labels FILE",
		"completion tcsh":       `fish and powershell, and got "tcsh"`,
		"config set a b":        "changed in config.toml",
	} {
		equal(t, u.try(strings.Fields(line)...).exits(exitUsage).warns(want).stdout, "")
	}
}

func TestMissingStorePointsToTheDemoOnceThereIsOne(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	lacks(t, u.run("list").stderr, "--demo")
	must(t, os.MkdirAll(filepath.Join(u.db.Root, "demo"), 0o700))
	u.try("show", "s").exits(exitFailed).warns("no store yet", "add --demo")
}

func TestWrongSettingExits2AndNamesTheKeyAndItsPlace(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	for _, line := range []string{
		`score.gren = 90`, `redact.emails = "true"`, `database.url = ""`,
		`database.timeout = "90 s"`, `database.timeout = "0s"`, `database.timeout = "-1s"`,
	} {
		u.configure("\n" + line)
		u.try("scan").exits(exitUsage).warns("config.toml:2: ", strings.Fields(line)[0])
	}
	u.configure("")
	for _, line := range []string{"scan", "score -", "list", "show s", "signals", "config", "eval --labels l -"} {
		u.with("VITALS_DATABASE_TIMEOUT=90 s").try(strings.Fields(line)...).exits(exitUsage).warns("VITALS_DATABASE_TIMEOUT: database.timeout")
	}
	equal(t, u.db.Tables(t), nil)
}

func TestConfigSaysWhereEachValueCameFrom(t *testing.T) {
	t.Parallel()
	u := newUser(t).with("VITALS_SCORE_GREEN=95")
	u.configure("[score]\ngreen = 90\nyellow = 60")
	sources := map[string]string{}
	for _, entry := range decodeAll[config.Entry](u.run("config", "--json")) {
		sources[entry.Key] = entry.Value + " from " + strings.TrimPrefix(entry.Source, u.db.Root+string(os.PathSeparator))
	}
	equal(t, sources["home"], u.db.Root+" from VITALS_HOME")
	equal(t, sources["score.green"], "95 from VITALS_SCORE_GREEN")
	equal(t, sources["score.yellow"], "60 from config.toml:3")
	equal(t, sources["database.timeout"], "10s from default")
	u.with("VITALS_JUDGE_URL=x", "VITALS_EMPTY=").run("config").prints("VITALS_SCORE_GREEN", "config.toml:3").warns("no setting is named by VITALS_JUDGE_URL\n")
}

func TestSignalsListsThemAllAndExplainsOne(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.run("signals").prints(signalNames()...)
	equal(t, len(decodeAll[map[string]any](u.run("signals", "--json"))), len(signalNames()))
	u.run("signals", script.FalseClaim).prints("Example", "Advice", "Precision")
	u.with("VITALS_SCORE_OFF="+script.FalseClaim).run("signals", script.FalseClaim).prints("switches it off")
}

func TestVersionAndCompletionWorkDespiteAWrongSetting(t *testing.T) {
	t.Parallel()
	u := newUser(t).with("VITALS_SCORE_GREEN=high")
	equal(t, decode[map[string]string](u.run("version", "--json"))["scorer"], scoring.Version)
	for _, shell := range []string{"bash", "zsh", "fish", "powershell"} {
		u.run("completion", shell).prints("__complete")
	}
	u.run("__complete", "list", "--band", "").prints("yellow")
}
