package hermes

import (
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/vitals/vitals/cmd/internal/hosts"
	"github.com/vitals/vitals/cmd/internal/terminal"
)

const cacheFolder = "__pycache__"

//go:embed plugin/*.py plugin/plugin.yaml
var source embed.FS

var versionLine = regexp.MustCompile(`(?m)^version: *(\S+)`)

// pluginFiles returns the plugin by file name, as one build of vitals installs it.
func pluginFiles(version string) map[string][]byte {
	files := map[string][]byte{}
	paths, _ := fs.Glob(source, "plugin/*") // what is embedded can be read
	for _, path := range paths {
		files[filepath.Base(path)], _ = source.ReadFile(path)
	}
	// A build can set its version.
	files[manifestFile] = versionLine.ReplaceAllLiteral(files[manifestFile], []byte("version: "+version))
	return files
}

// planFolder makes the plugin's folder hold these files, or go for nil. It is
// shown as one step, since nobody wants to read the source to say yes.
func (h home) planFolder(outer *hosts.Plan, files map[string][]byte) error {
	plan := &hosts.Plan{Env: outer.Env}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if err := plan.Write(h.plugin(name), files[name], 0o600); err != nil {
			return err
		}
	}
	entries, missing := os.ReadDir(h.plugin(""))
	for _, entry := range entries { // which another version may have installed
		if name := entry.Name(); files[name] == nil && (filepath.Ext(name) == ".py" || name == manifestFile || name == settingsFile) {
			if err := plan.Remove(h.plugin(name)); err != nil {
				return err
			}
		}
	}
	if plan.IsEmpty() {
		return nil
	}

	shown := hosts.Description{Action: "edit", Path: h.plugin(""), Diff: fmt.Sprintf("@@ the plugin: %s @@\n", terminal.Count(len(plan.Changes), "file"))}
	for line := range strings.Lines(string(files[settingsFile])) {
		shown.Diff += " " + line
	}
	if files == nil {
		shown.Action, plan.Prune = "remove", []string{h.plugin("")}
	} else if missing != nil {
		shown.Action = "create"
	}
	outer.Steps = append(outer.Steps, hosts.Step{Description: shown, Do: func() error {
		if err := os.RemoveAll(h.plugin(cacheFolder)); err != nil {
			return err
		}
		return plan.Apply()
	}})
	return nil
}
