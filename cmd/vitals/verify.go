package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vitals/vitals/pipeline/trace"
)

func newVerifyCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "verify FILE...",
		Short: "Check that a trace is whole, and that its score reproduces",
		Long: `Check three facts apart: the trace loads, its content matches its sha256, and
scoring it again gives the pinned score. It needs no store or network, and runs
nothing. A hash shows damage, not who made the file.`,
		Example: "  vitals verify bad-fix.trace.jsonl",
		Args:    needs(`a trace's file or "-"`, 1, -1),
		RunE:    a.withSettings(a.verify),
	}
}

func (a *app) verify(ctx context.Context, paths []string) (failure error) {
	for i, path := range paths {
		if i > 0 && !a.json {
			fmt.Fprintln(a.stdout)
		}
		handled, err := a.verifyPulse(ctx, path)
		if !handled && err == nil {
			err = a.printVerification(path, a.verifyFile(path))
		}
		if ctx.Err() != nil {
			return ctx.Err()
		} else if err != nil {
			if failure = errReported; !errors.Is(err, errReported) {
				a.warn("%v", err)
			}
		}
	}
	return failure
}

func (a *app) verifyFile(path string) trace.Verification {
	file, closeFile, err := a.openFile(path)
	if err == nil {
		defer closeFile()
		if info, statErr := os.Stat(path); statErr != nil || !info.IsDir() {
			return trace.Verify(file)
		}
		err = fmt.Errorf("%s is a folder; name the traces in it", path)
	}
	return trace.Unloadable(err)
}

// printVerification returns errReported unless every fact holds.
func (a *app) printVerification(path string, v trace.Verification) (err error) {
	for _, fact := range []*trace.Fact{&v.Loads, &v.HashMatches, &v.ScoreReproduces} {
		const maxBytes = 1000 // a file can put anything into an id
		detail := a.printable(fact.Detail)
		fact.Detail = strings.ToValidUTF8(detail[:min(len(detail), maxBytes)], "")
	}
	if a.json {
		err = a.printJSON(struct {
			File            string            `json:"file"`
			OK              bool              `json:"ok"`
			Loads           *bool             `json:"loads"`
			HashMatches     *bool             `json:"hash_matches"`
			ScoreReproduces *bool             `json:"score_reproduces"`
			SHA256          string            `json:"sha256,omitzero"`
			Details         map[string]string `json:"details"`
		}{
			a.printable(path), v.OK(), v.Loads.Holds, v.HashMatches.Holds, v.ScoreReproduces.Holds, v.SHA256,
			map[string]string{"loads": v.Loads.Detail, "hash_matches": v.HashMatches.Detail, "score_reproduces": v.ScoreReproduces.Detail},
		})
	} else {
		a.out.Verification(a.printable(nameOfFile(path)), v)
	}
	if err == nil && !v.OK() {
		return errReported
	}
	return err
}
