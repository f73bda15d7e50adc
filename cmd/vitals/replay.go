package main

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"github.com/vitals/vitals/pipeline/trace/replay"
)

type replayFlags struct {
	from, stopAt, model, output, listen string
	edits                               []string
	full, live, serve, anyResult        bool
	repeat                              int
}

func newReplayCommand(a *app) *cobra.Command {
	var f replayFlags
	command := &cobra.Command{
		Use:   "replay FILE|ID",
		Short: "Step through a session, or run it again with a change",
		Long: `Step through a trace, a log or a stored session. With --live a model gives the
replies anew, and with --serve the recording is the model of your own agent.
Tools are never run: their results come from the recording.

A STEP is an event's id, a step's number, or "prompt" for the first request.
--edit also takes system=TEXT, STEP=@FILE, and STEP:failed=TEXT for a result.`,
		Example: `  vitals replay 6e18f465 --from 12 --stop-at 20
  vitals replay 6e18f465 --live --edit 'prompt=Fix the test, and run it.'
  vitals replay 6e18f465 --live --model gpt-5 --from 14 --stop-at 14 --repeat 10
  vitals replay run.trace.jsonl --serve`,
		Args: needs("a file or a session's id", 1, 1),
	}
	flags := command.Flags()
	flags.StringVar(&f.from, "from", "", "start at this `STEP`")
	flags.StringVar(&f.stopAt, "stop-at", "", "end with this `STEP`")
	flags.StringArrayVar(&f.edits, "edit", nil, "change an input: `STEP=TEXT`; can be repeated")
	flags.BoolVar(&f.full, "full", false, "show each step whole, with its id")
	flags.BoolVar(&f.live, "live", false, "have a model give the replies")
	flags.StringVar(&f.model, "model", "", "with --live, ask the model of this `NAME`")
	flags.IntVar(&f.repeat, "repeat", 1, "with --live, run `N` times and sum up")
	flags.StringVarP(&f.output, "output", "o", "", "with --live, the `PATH` of the new trace, or a folder")
	flags.BoolVar(&f.serve, "serve", false, "offer the recording as an OpenAI-compatible endpoint")
	flags.StringVar(&f.listen, "listen", "", "with --serve, a loopback `ADDR`; by default any free port")
	flags.BoolVar(&f.anyResult, "any-result", false, "with --serve, accept any text as a tool's result")
	command.RunE = a.withSettings(func(ctx context.Context, args []string) error {
		err := f.check(flags.Changed)
		if err == nil {
			err = a.replay(ctx, args[0], f)
		}
		if _, ok := errors.AsType[replay.UsageError](err); ok {
			return usageError{err}
		}
		return err
	})
	return command
}

func (f replayFlags) check(given func(flag string) bool) error {
	const maxRepeats = 1000
	liveOnly, serveOnly := []string{"model", "repeat", "output"}, []string{"listen", "any-result"}
	switch live, serve := slices.IndexFunc(liveOnly, given), slices.IndexFunc(serveOnly, given); {
	case f.live && f.serve:
		return usagef("--live and --serve don't go together: one calls a model, and the other stands in for one")
	case live >= 0 && !f.live:
		return usagef("--%s needs --live; without it, a replay only repeats what was recorded", liveOnly[live])
	case serve >= 0 && !f.serve:
		return usagef("--%s needs --serve", serveOnly[serve])
	case f.repeat < 1 || f.repeat > maxRepeats:
		return usagef("--repeat must be from 1 to %d", maxRepeats)
	case f.output == "-":
		return usagef("--output must name a file, since the report takes standard output")
	case given("from") && f.from == "", given("stop-at") && f.stopAt == "": // as from a script's unset variable
		return usagef("--from and --stop-at need a step")
	}
	return nil
}

func (a *app) replay(ctx context.Context, name string, f replayFlags) error {
	options := replay.Options{From: f.from, StopAt: f.stopAt}
	for _, edit := range f.edits {
		change, err := a.parseEdit(edit)
		if err != nil {
			return err
		}
		options.Changes = append(options.Changes, change)
	}
	t, err := a.openTrace(ctx, name)
	if err != nil {
		return err
	}
	plan, err := replay.NewPlan(a.settings, t, options)
	switch {
	case err != nil:
		return err
	case f.live:
		return a.replayLive(ctx, name, plan, f)
	case f.serve:
		return a.serveReplay(ctx, plan, f)
	}

	walk, err := plan.Walk()
	if err != nil {
		return err
	} else if a.json {
		return a.printJSON(walk)
	}
	a.out.Walk(walk, f.full)
	return nil
}

// parseEdit reads STEP=TEXT. Text from @FILE is taken as an editor saves it, and @@ stands for @.
func (a *app) parseEdit(edit string) (change replay.Change, err error) {
	step, text, ok := strings.Cut(edit, "=")
	if !ok || step == "" {
		return change, usagef("--edit must look like STEP=TEXT or STEP=@FILE, such as --edit 'prompt=Run the tests first.'")
	}
	change.Step, change.Failed = strings.CutSuffix(step, ":failed")
	change.Text, ok = strings.CutPrefix(text, "@")
	if ok && !strings.HasPrefix(change.Text, "@") {
		if change.Text, err = a.readEdit(change.Text); err != nil {
			return change, usagef("--edit: %w; for a text that begins with @, write @@", err)
		}
	}
	return change, nil
}

func (a *app) readEdit(path string) (string, error) {
	const maxBytes = 8 << 20
	file, closeFile, err := a.openFile(path)
	if err != nil {
		return "", err
	}
	defer closeFile()
	decoded, err := asText(file)
	if err != nil {
		return "", err
	}
	text, err := io.ReadAll(io.LimitReader(decoded, maxBytes+1))
	switch {
	case err != nil:
		return "", err
	case len(text) > maxBytes:
		return "", usagef("%s is over the limit of %d MiB", nameOfFile(path), maxBytes>>20)
	case !utf8.Valid(text):
		return "", usagef("%s is not UTF-8 text", nameOfFile(path))
	}
	return strings.TrimRight(strings.ReplaceAll(string(text), "\r\n", "\n"), "\n"), nil
}
