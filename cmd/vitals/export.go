package main

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vitals/vitals/cmd/internal/terminal"
	"github.com/vitals/vitals/internal/atomicfile"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/pipeline"
)

type exportOptions struct {
	pipeline.DataSet

	format, output string
}

func newExportCommand(a *app) *cobra.Command {
	var o exportOptions
	command := &cobra.Command{
		Use:   "export",
		Short: "Write the store, a table, or a data set of chats",
		Long: `JSON lines hold each redacted session with its runs and ratings, and "import"
reads them back whole. CSV has a row for each session, for a spreadsheet. A chat
data set has each session as OpenAI chat messages, for training or evaluation.`,
		Example: `  vitals export -o all.jsonl.gz
  vitals export --format csv --since 7d > week.csv
  vitals export --format chat --best 200 -o train.jsonl`,
		Args: noArguments,
		RunE: a.withSettings(func(ctx context.Context, _ []string) error { return a.export(ctx, o) }),
	}
	flags := command.Flags()
	flags.StringVarP(&o.output, "output", "o", "", "write to `FILE`; one named .gz is compressed")
	flags.StringVar(&o.format, "format", "", "`FORMAT`: jsonl, csv or chat; default: by FILE's name")
	flags.Func("best", "chat: only the `N` best sessions", func(n string) error { return o.setLimit(n, false) })
	flags.Func("worst", "chat: only the `N` worst sessions", func(n string) error { return o.setLimit(n, true) })
	flags.Func("min-score", "chat: only sessions with this `SCORE` or more", o.setMinScore)
	addFilterFlags(command, &o.Filter)
	completeFlag(command, "format", []string{"jsonl", "csv", "chat"})
	return command
}

func (o *exportOptions) setLimit(number string, worst bool) error {
	limit, err := strconv.Atoi(number)
	switch {
	case err != nil || limit < 1:
		return errors.New("it takes a whole number from 1")
	case o.Limit > 0 && o.Worst != worst:
		return errors.New("give --best or --worst, not both")
	}
	o.Limit, o.Worst, o.MinScore = limit, worst, cmp.Or(o.MinScore, new(0.0))
	return nil
}

func (o *exportOptions) setMinScore(number string) error {
	score, err := strconv.ParseFloat(number, 64)
	if err != nil || !(score >= 0 && score <= 100) {
		return errors.New("a score runs from 0 to 100")
	}
	o.MinScore = &score
	return nil
}

func (a *app) export(ctx context.Context, o exportOptions) error {
	filter, output := o.Filter, o.output
	name, compress := strings.CutSuffix(strings.ToLower(output), ".gz")
	toStdout := output == "" || output == "-"
	write := func(ctx context.Context, s *store.Store, f store.Filter, w io.Writer) (int, error) {
		return pipeline.Export(ctx, s, f, cleanLines{w})
	}
	switch format := strings.ToLower(o.format); {
	case format == "chat":
		write = func(ctx context.Context, s *store.Store, _ store.Filter, w io.Writer) (int, error) {
			sessions, err := pipeline.ExportChat(ctx, s, o.DataSet, cleanLines{w})
			if err == nil && sessions == 0 {
				err = errors.New("no session matches")
			}
			return sessions, err
		}
	case o.MinScore != nil:
		return usagef("--best, --worst and --min-score are for a data set; add --format chat")
	case format == "csv" && a.json && toStdout:
		return usagef("--json and --format csv both want standard output; add -o FILE")
	case format == "csv", format == "" && strings.HasSuffix(name, ".csv"):
		write = pipeline.ExportTable
	case format != "" && format != "jsonl" && format != "json":
		return usagef("the formats are jsonl, csv and chat, not %q", format)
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
