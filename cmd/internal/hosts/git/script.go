package git

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/vitals/vitals/cmd/internal/hosts"
)

// vitals puts a block of its own at the top of a shell hook, which so keeps its
// name, arguments, input and exit status. Any other hook moves aside, and a
// shell script takes its place and calls it.

const (
	shebang    = "#!/bin/sh\n"
	blockStart = "# vitals: begin. \"vitals uninstall git\" takes these lines out.\n"
	blockEnd   = "# vitals: end\n"
	strictFlag = "--strict"
	// "vitals hook" always exits 0, so it stops git by printing this word. A
	// program that is missing, fails or hangs never does.
	stopWord = "stop"
)

var (
	anyBlock     = regexp.MustCompile(`(?ms)^# vitals: begin\b.*?^# vitals: end\r?(\n|\z)`)
	shellShebang = regexp.MustCompile(`^#! ?\S*/(env +)?(sh|bash|dash|ash|ksh|zsh)( [^\r\n]*)?\n`)
)

func blockFor(env hosts.Env, name string, strict bool) string {
	args := []string{name}
	if strict {
		args = append(args, strictFlag)
	}
	command, before, after := env.HookCommand(hostName, args...)+" </dev/null", "", ""
	if name == prePush { // the rest of the hook needs the refs too
		command = `printf '%s\n' "$vitals_refs" | ` + env.HookCommand(hostName, args...)
		before = "  vitals_refs=$(cat)\n"
		after = "  [ -z \"$vitals_refs\" ] || exec <<VITALS_REFS\n$vitals_refs\nVITALS_REFS\n"
	}
	return fmt.Sprintf("%sif [ -x %s ]; then\n%s  [ \"$(%s)\" != %s ] || exit 1\n%sfi\n%s",
		blockStart, hosts.Quote(filepath.ToSlash(env.Binary)), before, command, stopWord, after, blockEnd)
}

func withBlock(script []byte, block string) []byte {
	if script == nil {
		script = []byte(shebang)
	}
	if old := anyBlock.FindIndex(script); old != nil {
		return slices.Concat(script[:old[0]], []byte(block), script[old[1]:])
	}
	at := bytes.IndexByte(script, '\n') + 1
	return slices.Concat(script[:at], []byte(block), script[at:])
}

func withoutBlock(script []byte) ([]byte, error) {
	rest := anyBlock.ReplaceAll(script, nil)
	if len(rest) < len(script) && string(rest) == shebang {
		return nil, nil
	}
	return append([]byte{}, rest...), nil
}

// A hook is one of git's hooks as it is on disk.
type hook struct {
	path string
	info os.FileInfo // of a link itself; nil if there is no hook
	text []byte      // nil for a link, and for a file that can't be read
}

func (r *Repository) hook(name string) hook {
	h := hook{path: filepath.Join(r.Hooks, name)}
	if h.info, _ = os.Lstat(h.path); h.info != nil && h.info.Mode().IsRegular() {
		h.text, _ = hosts.ReadFile(h.path) // then it is moved, not edited
	}
	return h
}

func (h hook) block() string { return string(anyBlock.Find(h.text)) }

func (h hook) isLink() bool { return h.info != nil && h.info.Mode()&os.ModeSymlink != 0 }

func (h hook) isExecutable() bool { return runtime.GOOS == "windows" || h.info.Mode()&0o100 != 0 }

// mode keeps a hook's permissions, as long as git can run it.
func (h hook) mode() os.FileMode {
	if h.info == nil {
		return 0o755
	}
	return h.info.Mode().Perm() | 0o100
}

// takesBlock is false for a hook that git skips, which the block would wake.
func (h hook) takesBlock() bool {
	return h.info == nil || h.block() != "" || h.isExecutable() && shellShebang.Match(h.text)
}

// IsStrict reports whether the hooks were installed to stop git.
func (r *Repository) IsStrict() bool {
	return slices.ContainsFunc(hookNames, func(name string) bool { return strings.Contains(r.hook(name).block(), " "+name+" "+strictFlag) })
}
