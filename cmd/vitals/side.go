package main

import (
	"context"
	"fmt"
	"hash/crc32"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/vitals/vitals/cmd/internal/terminal"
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

// A trial is a scored session, with what tells it from a copy.
type trial struct {
	result     scoring.Result
	name       string
	isSubagent bool
	// events has a checksum of each. It is nil where the log has no time,
	// since a copy then can't be told from a repeated trial.
	events []uint32
}

func newTrial(redacted *redact.Session, weights scoring.Weights) trial {
	s := redacted.Content()
	r := trial{result: scoring.Score(redacted, weights, nil), name: fmt.Sprint(s.Agent, "\x00", s.ID, "\x00", s.Started.UnixMilli()), isSubagent: s.ParentID != ""}
	for i := 0; i < len(s.Events) && !s.Started.IsZero(); i++ {
		r.events = append(r.events, crc32.ChecksumIEEE([]byte(s.Events[i].ID+s.Events[i].Text)))
	}
	return r
}

func (r trial) isCopyOf(other trial) bool {
	shared := min(len(r.events), len(other.events))
	return shared > 0 && slices.Equal(r.events[:shared], other.events[:shared])
}

// addLogs counts a session once, by its fullest copy, and fails if a log can't
// be read: a side with a part missing could pass by mistake.
func (a *app) addLogs(ctx context.Context, side *trends.Side, path string, weights scoring.Weights) error {
	var trials []trial
	byName := map[string][]int{}
	logs, err := pipeline.Read(ctx, a.settings, a.input([]string{path}),
		func(s *redact.Session) trial { return newTrial(s, weights) },
		func(r trial) error {
			switch at := slices.IndexFunc(byName[r.name], func(i int) bool { return r.isCopyOf(trials[i]) }); {
			case r.isSubagent:
			case at < 0:
				byName[r.name], trials = append(byName[r.name], len(trials)), append(trials, r)
			case len(r.events) > len(trials[byName[r.name][at]].events):
				trials[byName[r.name][at]] = r
			}
			return nil
		})
	if err != nil {
		return err
	}
	for _, r := range trials {
		side.Add(r.result)
	}
	if side.Barren = logs.Empty + logs.Unknown; logs.Empty > 0 {
		a.warn("%s: found no session in %s", path, terminal.Count(logs.Empty, "file"))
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
	if err = side.AddStored(ctx, a.store, filter, weights); err == nil && side.Sessions == 0 && filter.WholeModel != "" {
		a.warn("model= takes a whole name; \"vitals trends --by model%s\" lists them", a.out.Flags)
	}
	return err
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
