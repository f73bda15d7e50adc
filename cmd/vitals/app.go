package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/cobra"

	"github.com/vitals/vitals/cmd/internal/terminal"
	"github.com/vitals/vitals/internal/config"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/scoring/redact"
)

// An app is what the commands share.
type app struct {
	stdin  io.Reader
	stdout *bufio.Writer
	stderr io.Writer
	// out prints results to stdout, and notices goes to stderr.
	out, notices *terminal.Printer
	progress     *terminal.Progress
	warning      sync.Mutex // the judge's workers warn too
	// said is set in a watch, which gives each warning once.
	said map[string]bool

	demo, json bool
	// started is set once cobra has accepted the command line.
	started bool
	// lasting is set in serve and worker, which log in place of warning.
	lasting  bool
	settings *config.Settings
	store    *store.Store
}

func newApp(stdin io.Reader, stdout, stderr *os.File) *app {
	a := &app{stdin: stdin, stdout: bufio.NewWriter(stdout), stderr: stderr}
	a.out, a.notices = terminal.New(a.stdout, stdout), terminal.New(stderr, stderr)
	a.progress = a.notices.Progress()
	return a
}

func (a *app) close() {
	_ = a.stdout.Flush() // of a failed command; a successful one has checked this
	if a.store != nil {
		a.store.Close()
	}
}

// withSettings makes a command's RunE, which first loads the settings.
func (a *app) withSettings(run func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) (err error) {
		a.started = true
		if a.settings, err = config.Load(os.Getenv); err != nil {
			return usageError{err}
		}
		if a.demo {
			a.out.Flags, a.notices.Flags = " --demo", " --demo"
			// Scripted sessions are worth no alert and no judge's fee, unless somebody asks.
			a.settings.Alerts.URL, a.settings.Retention.Days, a.settings.Judge.AutoSample = "", 0, 0
		}
		return run(command.Context(), args)
	}
}

func (a *app) storeLocation() store.Location {
	at := store.Location{Dir: a.settings.Root, URL: a.settings.Database.URL, Timeout: a.settings.Database.Timeout, Durable: a.lasting}
	if a.demo { // never mixed with real sessions, not even in a team's database
		at.Dir, at.URL = a.settings.DemoDir(), ""
	}
	return at
}

// openStore opens the store, and creates it if need be.
func (a *app) openStore(ctx context.Context) (err error) {
	a.store, err = store.Open(ctx, a.storeLocation())
	return a.explainOpening(err)
}

// openExistingStore is for commands that must leave an absent store absent.
func (a *app) openExistingStore(ctx context.Context) (err error) {
	a.store, err = store.OpenExisting(ctx, a.storeLocation())
	return a.explainOpening(err)
}

func (a *app) explainOpening(err error) error {
	switch {
	case errors.Is(err, store.ErrNoStore) && !a.demo && exists(a.settings.DemoDir()):
		return fmt.Errorf("%w; run \"vitals scan\" first, or add --demo for the scripted sessions", err)
	case errors.Is(err, store.ErrNoStore):
		return fmt.Errorf("%w; run \"vitals scan%s\" first", err, a.out.Flags)
	case errors.Is(err, store.ErrBadURL):
		return usageError{a.settings.Refuse("database.url", err)}
	}
	return err
}

// printJSON prints one value on one line.
func (a *app) printJSON(value any) error {
	line, err := json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err == nil {
		_, err = a.stdout.Write(append(terminal.CleanJSON(line), '\n'))
	}
	return err
}

// warn prints to standard error.
func (a *app) warn(format string, args ...any) {
	a.warning.Lock()
	defer a.warning.Unlock()
	text := fmt.Sprintf(format, args...)
	if a.said[text] {
		return
	} else if a.said != nil {
		a.said[text] = true
	}
	a.progress.Clear()
	_ = a.stdout.Flush() // keeps the order on a terminal
	a.notices.Notice("vitals: " + a.printable(text))
}

// printable treats text like a log's, since a path or a driver's message can
// hold a secret. It cleans first, which can join the halves of one.
func (a *app) printable(text string) string {
	var options redact.Options
	if a.settings != nil {
		options = a.settings.Redact
	}
	redactor, err := redact.New(options)
	if err != nil {
		return err.Error()
	}
	return redactor.Text(terminal.Clean(text))
}

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// needs checks a command's arguments. most is -1 for any number.
func needs(what string, least, most int) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return fmt.Errorf("%s needs %s", command.Name(), what)
		case most == 0 && len(args) > 0:
			return fmt.Errorf("%s takes %s, and got %q", command.Name(), what, args[0])
		case most >= 0 && len(args) > most:
			return fmt.Errorf("%s takes %s, and got %q too", command.Name(), what, args[most])
		}
		return nil
	}
}

var noArguments = needs("no arguments", 0, 0)
