package git

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/vitals/vitals/cmd/internal/hosts"
	"github.com/vitals/vitals/cmd/internal/terminal"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/scoring"
)

const (
	maxShownSessions = 5
	maxShownFiles    = 4
)

// runHook reports on standard error. Standard output is for stopWord alone.
func runHook(ctx context.Context, call hosts.Call) error {
	if len(call.Args) == 0 || !slices.Contains(hookNames, call.Args[0]) {
		return errors.New("the hook's name must be pre-commit or pre-push")
	}
	verb := strings.TrimPrefix(call.Args[0], "pre-")
	suspects, err := findSuspects(ctx, call)
	if err != nil {
		fmt.Fprintf(call.Stderr, "vitals: this %s was not checked; \"vitals doctor\" says why\n", verb)
		return err
	} else if len(suspects) == 0 {
		return nil
	}

	out := terminal.NewPlain(call.Stderr)
	out.Say("vitals: this %s has edits from %s to look at", verb, terminal.Count(len(suspects), "agent session"))
	for _, s := range suspects[:min(len(suspects), maxShownSessions)] {
		out.Suspect(&s.Session, s.reason(), s.files, maxShownFiles)
	}
	if more := len(suspects) - maxShownSessions; more > 0 {
		out.Say("\nAnd %d more.", more)
	}
	fmt.Fprintln(call.Stderr)
	out.Suggest("See why", "show "+suspects[0].Handle)
	out.Suggest("If its work is sound", "feedback "+suspects[0].Handle+" yes")
	if slices.Contains(call.Args, strictFlag) {
		out.Say("The %s was stopped. \"git %[1]s --no-verify\" skips the hooks.", verb)
		fmt.Fprintln(call.Stdout, stopWord)
	}
	return nil
}

func findSuspects(ctx context.Context, call hosts.Call) ([]suspect, error) {
	r, err := Open(ctx, ".")
	if err != nil {
		return nil, err
	}
	var c *change
	if call.Args[0] == prePush {
		c, err = r.pushed(ctx, call.Stdin)
	} else {
		c, err = r.staged(ctx)
	}
	if err != nil || len(c.files) == 0 {
		return nil, err
	}
	settings, err := call.Settings()
	if err != nil {
		return nil, err
	}
	s, err := store.OpenExisting(ctx, hosts.StoreLocation(settings))
	if errors.Is(err, store.ErrNoStore) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer s.Close()
	return c.suspects(ctx, s)
}

func (s suspect) reason() string {
	if s.Band == scoring.Red && len(s.Findings) > 0 {
		return s.Findings[0].Summary
	}
	return "Ran nothing after these edits."
}
