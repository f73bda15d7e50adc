package doctor

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/vitals/vitals/cmd/internal/hosts"
	"github.com/vitals/vitals/cmd/internal/terminal"
	"github.com/vitals/vitals/pipeline/formats"
	"github.com/vitals/vitals/pipeline/formats/unroll"
)

// checkUnrollTraces has a check for each folder of unroll's. Its older versions
// wrote whole conversations with the default mode.
func checkUnrollTraces() (checks []hosts.Check) {
	for _, place := range formats.Places() {
		if place.Agent == unroll.Format.Name {
			checks = append(checks, checkUnrollFolder(place.Path))
		}
	}
	return checks
}

func checkUnrollFolder(dir string) hosts.Check {
	const name = "unroll"
	if runtime.GOOS == "windows" {
		return hosts.Skip(name, "vitals doesn't read Windows' access lists")
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return hosts.Skip(name, err.Error())
	}
	var open []string
	for _, entry := range entries {
		if entry.Type().IsRegular() && strings.HasSuffix(entry.Name(), ".py") && modeOf(filepath.Join(dir, entry.Name()))&0o044 != 0 {
			open = append(open, entry.Name())
		}
	}
	if len(open) == 0 {
		return hosts.Pass(name, "only you can read the traces in "+dir)
	}

	traces := fmt.Sprintf("%s in %s, such as %s", terminal.Count(len(open), "trace"), dir, open[0])
	fix := "chmod -R go-rwx " + hosts.Quote(dir+"/") // with the slash, a link is followed
	hermesHome := filepath.Dir(filepath.Dir(dir))
	for _, folder := range []string{dir, filepath.Dir(dir), hermesHome} {
		if modeOf(folder)&0o011 == 0 {
			return hosts.Warn(name, fmt.Sprintf("only the mode of %s keeps other users from reading %s", folder, traces), fix)
		}
	}
	return hosts.Fail(name, "other users can read "+traces, fix)
}

// modeOf returns 0 for what is gone.
func modeOf(path string) fs.FileMode {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return info.Mode().Perm()
}
