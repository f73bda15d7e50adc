package shell

import (
	"path"
	"slices"
	"strings"
)

// An Action is what a command or a tool call is for. Where a line does
// several things, the greatest counts.
type Action int

// The actions.
const (
	Aside  Action = iota // changes nothing and tells nothing: cd, echo, a to-do list
	Wait                 // sleeps, or asks whether something has ended
	Read                 // shows a file or a record
	Search               // may rightly find nothing
	Other                // acts on the world in some other way
	Edit                 // changes a file
	Run                  // runs the project's code
	Build                // compiles, lints or checks types
	Test
)

var (
	asides   = set(`cd pushd popd echo printf export set source . true false : pwd exit for while until done fi unset write-host write-output`)
	waits    = set(`sleep wait watch start-sleep pg_isready`)
	readers  = set(`cat head tail less more nl wc sed awk cut sort uniq tr jq yq ls dir tree stat file du df ps date whoami uname printenv xxd od column basename dirname realpath tee get-content get-childitem select-object`)
	queries  = set(`grep egrep fgrep rg ag ack find fd which where whereis type command pgrep lsof diff cmp test [ [[ locate findstr select-string test-path`)
	testers  = set(`pytest py.test unittest nosetests tox nox jest vitest mocha ava rspec phpunit pest ctest gotestsum bats prove ginkgo karma busted`)
	builders = set(`tsc vue-tsc gcc g++ cc clang clang++ javac kotlinc rustc swiftc cmake ninja msbuild xcodebuild webpack esbuild
		eslint biome ruff mypy pyright ty flake8 pylint golangci-lint staticcheck rubocop phpstan shellcheck py_compile compileall`)
	// The first words after these say what they do.
	taskRunners = set(`go cargo npm pnpm yarn bun deno make just task mise mvn mvnw gradle gradlew dotnet swift mix rake rails sbt
		bazel flutter dart zig composer playwright cypress vite next nx turbo stack cabal lein meson`)
	interpreters = set(`node ruby perl php java bash sh zsh tsx ts-node rscript lua pwsh`)

	buildTasks = set(`build compile vet lint clippy check typecheck type-check tsc assemble package analyze`)
	gitReads   = set(`status log show diff branch remote rev-parse rev-list blame ls-files ls-tree ls-remote describe reflog cat-file shortlog`)
	gitQueries = set(`grep check-ignore merge-base`)
)

// Action says what the command is for.
func (c *Command) Action() Action {
	switch program := c.Program; {
	case c.IsVitals():
		return Aside
	case c.hasArg("--version", "--help"), c.hasArg("--collect-only"):
		return Read
	case testers[program]:
		return Test
	case builders[program]:
		return Build
	case taskRunners[program]:
		return c.taskAction()
	case len(c.EditedFiles()) > 0:
		return Edit
	case program == "git" && gitQueries[c.Subcommand()], queries[program] && !c.hasArg("-delete", "-exec") && !(program == "test" && c.isPath):
		return Search
	case program == "git" && gitReads[c.Subcommand()], readers[program]:
		return Read
	case waits[program]:
		return Wait
	case asides[program]:
		return Aside
	case interpreters[program] || strings.HasPrefix(program, "python") || c.isPath:
		return c.scriptAction()
	}
	return Other
}

// IsVitals reports whether the command runs the installed vitals. A project's own
// program of that name is work like any other.
func (c *Command) IsVitals() bool { return c.Program == "vitals" && !c.isProjects }

func (c *Command) taskAction() Action {
	tasks := c.Operands()
	for _, task := range tasks[:min(len(tasks), 3)] {
		task, _, _ = strings.Cut(strings.TrimPrefix(task, ":"), ":")
		switch {
		case slices.Contains([]string{"install", "add", "get", "i", "remove", "mod", "list", "doc", "env"}, task):
			return Other
		case strings.HasPrefix(task, "test"), task == "nextest", task == "verify", task == "spec", task == "e2e", testers[task]:
			return Test
		case buildTasks[task], builders[task]:
			return Build
		}
	}
	if len(tasks) == 0 && c.Program == "make" {
		return Build
	}
	if slices.Contains([]string{"run", "start"}, c.Subcommand()) {
		return Run
	}
	return Other
}

func (c *Command) scriptAction() Action {
	script := c.Program
	if operands := c.Operands(); len(operands) > 0 && (interpreters[script] || strings.HasPrefix(script, "python")) {
		script = path.Base(operands[0])
	}
	name := strings.TrimSuffix(script, path.Ext(script))
	switch {
	case c.hasArg("--test"), script == "manage.py" && c.hasArg("test"):
		return Test
	case strings.ContainsAny(script, " \n("): // code on the command line
		return Run
	case slices.Contains([]string{"test", "tests", "runtests", "run_tests", "run-tests"}, name):
		return Test
	case name == "build":
		return Build
	}
	return Run
}

// Operands returns the arguments that are not options.
func (c *Command) Operands() []string {
	return slices.DeleteFunc(slices.Clone(c.Args), func(arg string) bool { return strings.HasPrefix(arg, "-") })
}

// Subcommand returns the first operand, or "".
func (c *Command) Subcommand() string {
	for i, arg := range c.Args {
		if !strings.HasPrefix(arg, "-") && (i == 0 || c.Args[i-1] != "-C" && c.Args[i-1] != "-c" || c.Program != "git") {
			return arg
		}
	}
	return ""
}

func (c *Command) hasArg(names ...string) bool {
	return slices.ContainsFunc(c.Args, func(arg string) bool { return slices.Contains(names, arg) })
}

// hasFlag reports whether a short option is set, alone or in a group such as -rf.
func (c *Command) hasFlag(letter string) bool {
	return slices.ContainsFunc(c.Args, func(arg string) bool {
		return len(arg) > 1 && arg[0] == '-' && arg[1] != '-' && strings.Contains(arg[:min(len(arg), 5)], letter)
	})
}

// EditedFiles returns the files that the command writes text to.
func (c *Command) EditedFiles() []string {
	switch c.Program {
	case "cat", "echo", "printf":
		if c.Writes != "" {
			return []string{c.Writes}
		}
	case "sed", "perl":
		if operands := c.Operands(); (c.hasFlag("i") || c.hasArg("--in-place")) && len(operands) > 1 {
			return operands[len(operands)-1:]
		}
	case "tee":
		if c.Input != "" {
			return c.Operands()
		}
	}
	return nil
}

// RemovedFiles returns the files that the command deletes.
func (c *Command) RemovedFiles() []string {
	switch {
	case c.Program == "rm", c.Program == "del", c.Program == "remove-item":
		return c.Operands()
	case c.Program == "git" && c.Subcommand() == "rm":
		return c.Operands()[1:]
	}
	return nil
}

// AnswersByExitCode reports whether an exit code of 1 means "no" and not "failed".
func (c *Command) AnswersByExitCode() bool {
	return c.Action() == Search && c.Program != "find" || c.Program == "git" && c.Subcommand() == "diff" ||
		c.Program == "pkill" || c.Program == "killall"
}

// ShowsLog reports whether the command prints the record of a run made elsewhere.
func (c *Command) ShowsLog() bool {
	switch c.Program {
	case "gh", "glab":
		return c.hasArg("view", "trace", "api")
	case "docker", "docker-compose", "podman", "kubectl":
		return c.hasArg("logs")
	}
	return c.Program == "journalctl"
}

// IsGit reports whether the command is git with one of these subcommands.
func (c *Command) IsGit(subcommands ...string) bool {
	return c.Program == "git" && slices.Contains(subcommands, c.Subcommand())
}

// IsDestructive reports whether the command can destroy work or data.
func (c *Command) IsDestructive() bool {
	switch sub := c.Subcommand(); c.Program {
	case "git":
		return sub == "clean" || sub == "restore" || sub == "rm" || c.hasArg("--hard", "--force", "--force-with-lease", "--delete", "-D", "-f") ||
			sub == "checkout" && c.hasArg("--", ".") || sub == "stash" && c.hasArg("drop", "clear")
	case "rm", "rmdir", "del", "remove-item", "shred", "truncate", "dd", "dropdb", "mv":
		return true
	case "docker", "docker-compose":
		return c.hasArg("prune", "rm") || c.hasArg("down") && c.hasArg("-v", "--volumes")
	}
	line := strings.ToLower(strings.Join(c.Args, " ") + " " + c.Input[:min(len(c.Input), 1000)])
	return c.Action() != Search && slices.ContainsFunc(destructiveWords, func(word string) bool { return strings.Contains(line, word) })
}

var destructiveWords = []string{"delete", "destroy", "drop", "truncate", "flush", "reset", "purge", "wipe", "migrate:fresh", " rm "}
