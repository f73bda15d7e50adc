package main

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"io"
	"os"
	"regexp"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/vitals/vitals/cmd/internal/pulse"
	"github.com/vitals/vitals/cmd/internal/terminal"
	"github.com/vitals/vitals/internal/labels"
	"github.com/vitals/vitals/pipeline"
)

func newImportCommand(a *app) *cobra.Command {
	var by string
	command := &cobra.Command{
		Use:   "import FILE",
		Short: "Read an export, a labels file or Pulse's ratings",
		Long: `Read what "vitals export" wrote, or a table with the columns id and outcome,
whose rows become your yes or no on the stored sessions. - is standard input.

Given Hermes' state.db or Pi's sessions, read the ratings that Pulse kept there,
and the sessions that they are of.`,
		Example: "  vitals import labels.csv\n  vitals import ~/.hermes/state.db\n  VITALS_DATABASE_URL=postgres://db/vitals vitals import all.jsonl.gz",
		Args:    needs("one file", 1, 1),
		RunE:    a.withSettings(func(ctx context.Context, args []string) error { return a.importFile(ctx, args[0], a.person(by)) }),
	}
	addByFlag(command, &by)
	return command
}

var startsAsJSON = regexp.MustCompile(`^\s*(\[\s*)?\{\s*"`)

func (a *app) importFile(ctx context.Context, path, by string) error {
	info, err := os.Stat(path)
	if err == nil && info.IsDir() {
		return a.importPulse(ctx, path, by)
	}
	source, isFile := io.NopCloser(a.stdin), path != "-" && err == nil && info.Mode().IsRegular()
	if path == "-" {
		path = "standard input"
	} else {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		source = file
	}
	text, err := asText(source)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	head, _ := text.Peek(256) // an error comes again with the reading
	switch {
	case pipeline.IsExport(head):
		return a.importExport(ctx, path, text)
	case pulse.MayHoldRatings(head) && isFile:
		_ = source.Close() // before SQLite locks the file
		return a.importPulse(ctx, path, by)
	case pulse.MayHoldRatings(head):
		return fmt.Errorf("%s: Pulse's ratings can't be read from a pipe; name the file", path)
	case pulse.IsWeights(head):
		return fmt.Errorf("%s: Pulse's weights are of its own signals, and don't carry over; import the state.db beside it for the ratings", path)
	case startsAsJSON.Match(head):
		return fmt.Errorf("%s: this JSON is no export in the format jsonl; for a log or a trace, run \"vitals scan\"", path)
	}
	return a.importLabels(ctx, path, text, by)
}

// asText undoes gzip, and the UTF-16 or byte order mark that Windows' shells add.
func asText(r io.Reader) (_ *bufio.Reader, err error) {
	raw := bufio.NewReader(r)
	r = raw
	if magic, _ := raw.Peek(2); bytes.Equal(magic, []byte{0x1f, 0x8b}) {
		if r, err = gzip.NewReader(raw); err != nil {
			return nil, err
		}
	}
	return bufio.NewReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop))), nil
}

func (a *app) importExport(ctx context.Context, path string, export io.Reader) error {
	if err := a.openStore(ctx); err != nil {
		return err
	}
	p, err := a.newPipeline()
	if err != nil {
		return err
	}
	defer p.Close()
	report, err := p.Import(ctx, export)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if a.warnOfForgotten(report.Forgotten); report.KeptWeights {
		a.warn("the export has other weights; this store is in use, and keeps its own")
	}
	if a.json {
		return a.printJSON(report)
	}
	a.out.Say("Imported %s, %d of them new.", terminal.Count(report.Sessions-report.Forgotten, "session"), report.New)
	return nil
}

func (a *app) importLabels(ctx context.Context, path string, text io.Reader, by string) error {
	table, err := labels.Read(path, text)
	if err != nil {
		return err
	}
	desk, err := a.openDesk(ctx)
	if err != nil {
		return err
	}
	imported, err := desk.Import(ctx, table.Labels, by)
	if err != nil {
		return asUsage(err)
	}
	a.warnOfLabels(path, table.Unlabelled, imported.Unmatched, imported.Ambiguous)
	if imported.Changed > 0 {
		a.warn("%s: left out %s whose session has changed since", path, terminal.Count(imported.Changed, "row"))
	}
	switch {
	case imported.Ratings == 0:
		return fmt.Errorf("no label in %s is of a stored session; scan their logs first, or import an export in JSON lines", path)
	case a.json:
		return a.printJSON(imported)
	}
	a.out.Say("Recorded %s.", terminal.Count(imported.Ratings, "rating"))
	a.out.Suggest("See what they teach", "proposals create")
	return nil
}
