// Package selection reads the words by which people select sessions, which are
// the same in a flag, a URL and a tool call.
package selection

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/vitals/vitals/internal/config"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/pipeline/trends"
	"github.com/vitals/vitals/scoring"
)

// A Condition is one thing that sessions can be selected by.
type Condition struct {
	Name string
	// Usage is a flag's, with its placeholder in backquotes.
	Usage string
	Set   func(f *store.Filter, value string) error
}

// Conditions lists the conditions.
var Conditions = []Condition{
	{"agent", "only this agent, by `NAME`, such as claude-code", func(f *store.Filter, name string) error { f.Agent = name; return nil }},
	{"model", "only models whose name has this `TEXT`", func(f *store.Filter, text string) error { f.Model = text; return nil }},
	{"project", "only this project, by `NAME` or directory", func(f *store.Filter, name string) error { f.Project = name; return nil }},
	{"tag", "only sessions that a scan gave this `TAG`", func(f *store.Filter, tag string) error { f.Tag = tag; return nil }},
	{"band", "only these `BANDS`: green, yellow, red, none", addBands},
	{"signal", "only sessions with a finding of this `NAME`", func(f *store.Filter, name string) error {
		f.Signal = name
		return config.CheckSignal(name)
	}},
	{"since", "active since `WHEN`: 2026-03-01, 36h, 7d or 2w", func(f *store.Filter, text string) (err error) {
		f.Since, _, err = When(text, time.Now())
		return err
	}},
	{"until", "last active up to `WHEN`; a date counts whole", func(f *store.Filter, text string) (err error) {
		_, f.Until, err = When(text, time.Now())
		return err
	}},
}

func addBands(f *store.Filter, list string) error {
	for name := range strings.SplitSeq(strings.ToLower(list), ",") {
		band, err := OneOf("bands", scoring.Bands(), strings.TrimSpace(name))
		if err != nil {
			return err
		}
		if !slices.Contains(f.Bands, band) {
			f.Bands = append(f.Bands, band)
		}
	}
	return nil
}

// OneOf returns name as one of the choices, or an error that lists them.
func OneOf[S ~string](what string, choices []S, name string) (S, error) {
	if !slices.Contains(choices, S(name)) {
		return "", fmt.Errorf("the %s are %s", what, Joined(choices))
	}
	return S(name), nil
}

// Joined lists names with commas.
func Joined[S ~string](names []S) string { return strings.Join(Strings(names), ", ") }

// Strings returns names as plain strings.
func Strings[S ~string](names []S) []string {
	plain := make([]string, len(names))
	for i, name := range names {
		plain[i] = string(name)
	}
	return plain
}

// Groupings lists what a trend can be by.
func Groupings() []string {
	choices := []string{trends.ByDay, trends.ByWeek}
	for _, field := range store.Fields {
		choices = append(choices, string(field))
	}
	return choices
}

// CheckTag says what is wrong with a tag, or returns nil.
func CheckTag(tag string) error {
	isBarred := func(r rune) bool { return r == ',' || unicode.IsSpace(r) || !unicode.IsGraphic(r) }
	if tag == "" || utf8.RuneCountInString(tag) > 100 || strings.ContainsFunc(tag, isBarred) {
		return errors.New("a tag has 1 to 100 characters, and no space or comma")
	}
	return nil
}
