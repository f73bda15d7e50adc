package main

import (
	"context"
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/pipeline"
	"github.com/vitals/vitals/pipeline/trends"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/redact"
)

var startsAsFilter = regexp.MustCompile(`^\w+=`)

// side scores one side of a comparison. A path that exists wins over a filter.
func (a *app) side(ctx context.Context, name string, weights scoring.Weights) (side trends.Side, err error) {
	side.Name = a.printable(name)
	if _, statErr := os.Stat(name); statErr == nil || !startsAsFilter.MatchString(name) {
		err = a.addLogs(ctx, &side, name, weights)
	} else {
		err = a.addStored(ctx, &side, name, weights)
	}
	if err == nil && side.Sessions == 0 {
		a.warn("%s has no session", name)
	}
	return side, err
}

// addLogs counts a session once, by its fullest copy, and fails if a log can't
// be read: a side with a part missing could pass by mistake.
func (a *app) addLogs(ctx context.Context, side *trends.Side, path string, weights scoring.Weights) error {
	type copyOf struct {
		scored.Session
		events   int
		identity string
	}
	var copies []copyOf
	at := map[string]int{}
	logs, err := pipeline.Read(ctx, a.settings, a.input([]string{path}),
		func(s *redact.Session) copyOf {
			c := copyOf{Session: scored.New(s, scoring.Score(s, weights, nil)), events: len(s.Content().Events)}
			// Without a start time, only the content tells two runs of one id apart.
			if c.identity = fmt.Sprint(c.Agent, "\x00", c.ID, "\x00", c.Started); c.Started == nil {
				c.identity += c.Revision
			}
			return c
		},
		func(c copyOf) error {
			switch i, seen := at[c.identity]; {
			case c.ParentID != nil:
			case !seen:
				at[c.identity], copies = len(copies), append(copies, c)
			case c.events > copies[i].events:
				copies[i] = c
			}
			return nil
		})
	if err != nil {
		return err
	}
	for _, c := range copies {
		side.Add(c.Result)
	}
	return a.finishReading(logs)
}

func (a *app) addStored(ctx context.Context, side *trends.Side, conditions string, weights scoring.Weights) error {
	filter, err := parseSideFilter(conditions)
	if err != nil {
		return usagef("%s: %w", conditions, err)
	}
	if a.store == nil {
		if err := a.openExistingStore(ctx); err != nil {
			return err
		}
	}
	return side.AddStored(ctx, a.store, filter, weights)
}

// parseSideFilter reads "key=value,key=value" as the flags of those names.
// Bands and signals are left out: they would select by the outcome, and by the judge's.
func parseSideFilter(conditions string) (filter store.Filter, err error) {
	flags := &cobra.Command{}
	addFilterFlags(flags, &filter)
	for condition := range strings.SplitSeq(conditions, ",") {
		key, value, _ := strings.Cut(condition, "=")
		key, value = strings.TrimSpace(key), strings.TrimSpace(value)
		flag := flags.Flags().Lookup(key)
		switch {
		case flag == nil || key == "band" || key == "signal":
			return filter, fmt.Errorf("no such path, and %q is none of agent, model, project, tag, since and until", key)
		case value == "" || flag.Changed:
			return filter, fmt.Errorf("give %s one value", key)
		}
		if flag.Changed, err = true, flag.Value.Set(value); err != nil {
			return filter, err
		}
	}
	filter.Model, filter.WholeModel = "", filter.Model
	return filter, nil
}
