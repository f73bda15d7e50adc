package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vitals/vitals/cmd/internal/server/dashboard"
	"github.com/vitals/vitals/internal/atomicfile"
	"github.com/vitals/vitals/pipeline/trace"
	"github.com/vitals/vitals/scoring"
)

const pageExtension = ".html"

func newBundleCommand(a *app) *cobra.Command {
	var output string
	var asPage bool
	command := &cobra.Command{
		Use:   "bundle ID|FILE",
		Short: "Write a session as a trace, or as a page, to share",
		Long: `Write one file with the redacted session, its subagents, the weights, any
verdict and the score. The same session always gives the same bytes. Without
-o, the file goes into the state root, and is named by its hash.`,
		Example: `  vitals bundle 6e18f465 -o bad-fix.trace.jsonl
  vitals bundle 6e18f465 --html -o .
  vitals bundle runs.jsonl#run-7`,
		Args: needs("one session's id or file", 1, 1),
		RunE: a.withSettings(func(ctx context.Context, args []string) error {
			return a.bundle(ctx, args[0], output, asPage || strings.EqualFold(filepath.Ext(output), pageExtension))
		}),
	}
	command.Flags().StringVarP(&output, "output", "o", "", "write to this `FILE`, into this folder, or to - for stdout")
	command.Flags().BoolVar(&asPage, "html", false, "write a page that opens without vitals")
	return command
}

func (a *app) bundle(ctx context.Context, name, output string, asPage bool) error {
	if output == "-" && asPage && a.json {
		return usagef("--json and --html both want standard output; give -o a file")
	}
	opened, err := a.openTrace(ctx, name)
	if err != nil {
		return err
	}
	t := *opened // a loaded trace can have been redacted further, and then has another hash
	var text []byte
	if text, t.SHA256, err = t.Encode(); err != nil {
		return err
	}
	switch {
	case output == "-" && asPage:
		return dashboard.WriteTrace(a.stdout, &t)
	case output == "-" && a.out.IsTerminal():
		return writeCleanLines(a.stdout, text)
	case output == "-":
		_, err := a.stdout.Write(text)
		return err
	}

	path := a.bundlePath(&t, output, asPage)
	if source, _ := splitFileAndID(name); isSameFile(source, path) {
		return usagef("%s is the file that is being read; give -o another", path)
	}
	if asPage {
		err = atomicfile.Stream(path, func(file io.Writer) error { return dashboard.WriteTrace(file, &t) })
	} else {
		err = t.Write(path)
	}
	if err != nil {
		return fmt.Errorf("write %s: %w", path, err)
	}
	if !a.json {
		a.out.Bundled(&t, a.printable(path))
		return nil
	}
	return a.printJSON(struct {
		Path      string       `json:"path"`
		SHA256    string       `json:"sha256"`
		ID        string       `json:"session_id"`
		Score     *float64     `json:"score"`
		Band      scoring.Band `json:"band"`
		Subagents int          `json:"subagents"`
	}{path, t.SHA256, t.Session.Content().ID, t.Score.Score, t.Score.Band, len(t.Subagents)})
}

func (a *app) bundlePath(t *trace.Trace, output string, asPage bool) string {
	name := t.Name()
	if asPage {
		name = strings.TrimSuffix(name, trace.Extension) + pageExtension
	}
	if output == "" {
		return filepath.Join(a.settings.TraceDir(), name)
	}
	if info, err := os.Stat(output); err == nil && info.IsDir() || os.IsPathSeparator(output[len(output)-1]) {
		return filepath.Join(output, name)
	}
	return output
}

func isSameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

func writeCleanLines(w io.Writer, text []byte) error {
	for line := range bytes.Lines(text) {
		if _, err := (cleanLines{w}).Write(line); err != nil {
			return err
		}
	}
	return nil
}
