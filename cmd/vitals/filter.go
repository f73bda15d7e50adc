package main

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/vitals/vitals/internal/config"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/signals"
)

// addFilterFlags gives a command the flags that select sessions.
func addFilterFlags(command *cobra.Command, f *store.Filter) {
	flags := command.Flags()
	flags.StringVar(&f.Agent, "agent", "", "only this agent, by `NAME`, such as claude-code")
	flags.StringVar(&f.Model, "model", "", "only models whose name has this `TEXT`")
	flags.StringVar(&f.Project, "project", "", "only this project, by `NAME` or directory")
	flags.StringVar(&f.Tag, "tag", "", "only sessions that a scan gave this `TAG`")
	flags.Func("band", "only these `BANDS`: green, yellow, red, none", func(list string) error {
		for name := range strings.SplitSeq(strings.ToLower(list), ",") {
			band := scoring.Band(strings.TrimSpace(name))
			if !slices.Contains(scoring.Bands(), band) {
				return fmt.Errorf("the bands are %s", joined(scoring.Bands()))
			}
			f.Bands = append(f.Bands, band)
		}
		return nil
	})
	flags.Func("signal", "only sessions with a finding of this `NAME`", func(name string) error {
		f.Signal = name
		return config.CheckSignal(name)
	})
	flags.Func("since", "active since `WHEN`: 2026-03-01, 36h, 7d or 2w", func(text string) (err error) {
		f.Since, _, err = parseWhen(text, time.Now())
		return err
	})
	flags.Func("until", "last active up to `WHEN`; a date counts whole", func(text string) (err error) {
		_, f.Until, err = parseWhen(text, time.Now())
		return err
	})
	completeFlag(command, "band", strings.Split(joined(scoring.Bands()), ", "))
	completeFlag(command, "signal", signalNames())
}

var relativeTime = regexp.MustCompile(`^(\d{1,5})([mhdw])$`)

// parseWhen returns the start and the end of what text names. They differ for
// a day, which is in the user's time zone.
func parseWhen(text string, now time.Time) (start, end time.Time, err error) {
	text = strings.TrimSpace(text)
	if match := relativeTime.FindStringSubmatch(text); match != nil {
		n, _ := strconv.Atoi(match[1]) // five digits at most
		at := map[string]time.Time{
			"m": now.Add(-time.Duration(n) * time.Minute), "h": now.Add(-time.Duration(n) * time.Hour),
			"d": now.AddDate(0, 0, -n), "w": now.AddDate(0, 0, -7*n),
		}[match[2]]
		return at, at, nil
	}
	if daysAgo := slices.Index([]string{"today", "yesterday"}, text); daysAgo >= 0 {
		text = now.AddDate(0, 0, -daysAgo).Format(time.DateOnly)
	}
	if day, err := time.ParseInLocation(time.DateOnly, text, now.Location()); err == nil {
		return day, day.AddDate(0, 0, 1), nil
	}
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04"} {
		if at, err := time.ParseInLocation(layout, strings.Replace(text, " ", "T", 1), now.Location()); err == nil {
			return at, at, nil
		}
	}
	return start, end, fmt.Errorf("give a date such as %s, or an age such as 36h, 7d or 2w", now.Format(time.DateOnly))
}

func joined[S ~string](names []S) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(names), "[]"), " ", ", ")
}

func signalNames() []string {
	var names []string
	for _, signal := range signals.All() {
		names = append(names, signal.Name)
	}
	return names
}

func completeFlag(command *cobra.Command, flag string, values []string) {
	// This fails only for a flag that doesn't exist.
	_ = command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}
