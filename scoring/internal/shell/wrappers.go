package shell

import (
	"path"
	"strings"
)

var (
	// These run the rest of their line.
	wrappers = set(`sudo env time nohup nice timeout exec xargs npx bunx uvx stdbuf xvfb-run then do else if ! { }`)
	// These do so after a subcommand.
	runners = map[string]map[string]bool{
		"uv": set("run"), "poetry": set("run"), "pipenv": set("run"), "pdm": set("run"), "conda": set("run"),
		"bundle": set("exec"), "pnpm": set("exec dlx"), "npm": set("exec"), "mise": set("exec x"), "coverage": set("run"),
	}
)

func set(words string) map[string]bool {
	members := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		members[word] = true
	}
	return members
}

// unwrap drops what stands before the program that does the work.
func unwrap(words []string) []string {
	for wrapped := false; len(words) > 0; wrapped = true {
		first, program := words[0], path.Base(words[0])
		switch {
		case first == "", wrappers[program], strings.Contains(first, "=") && !strings.HasPrefix(first, "="):
			words = words[1:]
		case wrapped && (first[0] == '-' || first[0] >= '0' && first[0] <= '9'): // a wrapper's option
			words = words[1:]
		case len(words) > 2 && (runners[program][words[1]] || strings.HasPrefix(program, "python") && words[1] == "-m"):
			words = words[2:]
		default:
			return words
		}
	}
	return nil
}

func runsPackages(word string) bool {
	program := path.Base(word)
	return runners[program] != nil || program == "npx" || program == "bunx" || program == "uvx" || strings.HasPrefix(program, "python")
}

func isAbsolute(path string) bool {
	return strings.HasPrefix(path, "/") || strings.HasPrefix(path, "~") || strings.HasPrefix(path, "$HOME") || strings.Index(path, ":/") == 1
}
