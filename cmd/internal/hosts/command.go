package hosts

import (
	"path/filepath"
	"regexp"
	"strings"
)

// HookCommand returns the line by which a POSIX shell runs a host's hook. It
// names the program and the state root, so the host's environment has no say.
func (e Env) HookCommand(host string, args ...string) string {
	words := append([]string{filepath.ToSlash(e.Binary), "hook", host, "--home", filepath.ToSlash(e.Root)}, args...)
	for i, word := range words {
		words[i] = Quote(word)
	}
	return strings.Join(words, " ")
}

// Quote makes text one word for a POSIX shell.
func Quote(text string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:"
	if text != "" && strings.Trim(text, plain) == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// ForPowerShell rewrites a line of quoted words for PowerShell, which doubles an apostrophe.
func ForPowerShell(line string) string { return strings.ReplaceAll(line, `'\''`, `''`) }

// FindHookCommand looks in text for what HookCommand wrote for a host, and
// returns the program and the state root that it names.
func FindHookCommand(text, host string) (binary, root string, found bool) {
	const word = `((?:'[^'\n]*'|\\'|[\w./:-])+)`
	match := regexp.MustCompile(word + ` hook ` + regexp.QuoteMeta(host) + ` --home ` + word).FindStringSubmatch(text)
	if match == nil {
		return "", "", false
	}
	unquote := strings.NewReplacer(`'\''`, "'", "''", "'", "'", "")
	return filepath.FromSlash(unquote.Replace(match[1])), filepath.FromSlash(unquote.Replace(match[2])), true
}
