package main

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vitals/vitals/cmd/internal/terminal"
	"github.com/vitals/vitals/internal/atomicfile"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/pipeline"
)

func newExportCommand(a *app) *cobra.Command {
	var filter store.Filter
	var format, output string
	command := &cobra.Command{
		Use:   "export",
		Short: "Write the store as JSON lines, or a table as CSV",
		Long: `JSON lines hold each redacted session with its runs and ratings, and "import"
reads them back whole. CSV has a row for each session, for a spreadsheet.`,
		Example: "  vitals export -o all.jsonl.gz\n  vitals export --format csv --since 7d > week.csv",
		Args:    noArguments,
		RunE:    a.withSettings(func(ctx context.Context, _ []string) error { return a.export(ctx, filter, format, output) }),
	}
	command.Flags().StringVarP(&output, "output", "o", "", "write to `FILE`; one named .gz is compressed")
	command.Flags().StringVar(&format, "format", "", "`jsonl` or csv; default: by the file's name")
	addFilterFlags(command, &filter)
	completeFlag(command, "format", []string{"jsonl", "csv"})
	return command
}

func (a *app) export(ctx context.Context, filter store.Filter, format, output string) error {
	name, compress := strings.CutSuffix(strings.ToLower(output), ".gz")
	toStdout := output == "" || output == "-"
	write := func(ctx context.Context, s *store.Store, f store.Filter, w io.Writer) (int, error) {
		return pipeline.Export(ctx, s, f, cleanLines{w})
	}
	switch format = strings.ToLower(format); {
	case format == "csv" && a.json && toStdout:
		return usagef("--json and --format csv both want standard output; add -o FILE")
	case format == "csv", format == "" && strings.HasSuffix(name, ".csv"):
		write = pipeline.ExportTable
	case format != "" && format != "jsonl" && format != "json":
		return usagef("the formats are jsonl and csv, not %q", format)
	}
	if err := a.openExistingStore(ctx); err != nil {
		return err
	}
	if toStdout {
		_, err := write(ctx, a.store, filter, a.stdout)
		return err
	}

	sessions := 0
	err := atomicfile.Stream(output, func(file io.Writer) (err error) {
		if compress {
			packed := gzip.NewWriter(file)
			defer func() { err = errors.Join(err, packed.Close()) }()
			file = packed
		}
		buffered := bufio.NewWriter(file)
		sessions, err = write(ctx, a.store, filter, buffered)
		return errors.Join(err, buffered.Flush())
	})
	switch {
	case err != nil:
		return err
	case a.json:
		return a.printJSON(map[string]int{"sessions": sessions})
	}
	a.out.Say("Wrote %s to %s.", terminal.Count(sessions, "session"), a.printable(output))
	return nil
}

// cleanLines escapes what would steer a terminal in whole lines of JSON.
type cleanLines struct{ io.Writer }

func (c cleanLines) Write(line []byte) (int, error) {
	cleaned := terminal.CleanJSON(bytes.TrimSuffix(line, []byte("\n")))
	_, err := c.Writer.Write(append(cleaned, '\n'))
	return len(line), err
}
