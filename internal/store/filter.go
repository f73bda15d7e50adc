package store

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/vitals/vitals/scoring"
)

// A Filter selects sessions. Its zero value selects all but the subagents'.
type Filter struct {
	Agent string
	Model string // any part of the name
	// WholeModel is for comparing, where "gpt-4" must not take in "gpt-4o".
	WholeModel string
	Tag        string
	Project    string // the name or the whole directory
	// Within selects the sessions that started in one of these folders, or below.
	Within []string
	Bands  []scoring.Band
	Signal string
	// Problem selects the sessions of one row of the problems. With an error, any signal counts.
	Problem ProblemKey
	// Since and Until bound the time of the last activity. Until is exclusive.
	Since, Until time.Time
	Subagents    bool
}

// IsZero reports whether the filter has no condition of its own.
func (f Filter) IsZero() bool { return reflect.ValueOf(f).IsZero() }

// withoutRuns leaves the conditions that the table of sessions can answer alone.
func (f Filter) withoutRuns() Filter {
	f.Bands, f.Signal, f.Problem = nil, "", ProblemKey{}
	return f
}

const isTopLevel = "c.parent_id = ''"

// where returns the condition on the canonical view, named c.
func (f Filter) where(p *params) string {
	// SQLite takes ten times as long for a row that it reaches through the index on
	// the parent and the time. That pays for a few days only, and || keeps it off.
	const fewDays = 10 * 24 * time.Hour
	conditions := []string{"c.parent_id || '' = ''"}
	if f.Subagents {
		conditions[0] = "TRUE"
	} else if cmp.Or(f.Until, time.Now()).Sub(f.Since) < fewDays {
		conditions[0] = isTopLevel
	}
	require := func(condition string) { conditions = append(conditions, condition) }
	// PostgreSQL refuses invalid UTF-8 and NUL, where SQLite finds no match.
	valid := func(text string) string {
		return p.add(strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", "\xff"), "\ufffd"))
	}
	lowered := func(text string) string { return "lower(" + valid(text) + ")" }

	if f.Agent != "" {
		require("lower(c.agent) = " + lowered(f.Agent))
	}
	if f.Model != "" {
		literal := strings.NewReplacer("!", "!!", "%", "!%", "_", "!_").Replace(f.Model)
		require("lower(c.model) LIKE " + lowered("%"+literal+"%") + " ESCAPE '!'")
	}
	if f.WholeModel != "" {
		require("lower(c.model) = " + lowered(f.WholeModel))
	}
	if f.Tag != "" {
		require("c.key IN (SELECT session_key FROM facets WHERE kind = 'tag' AND lower(value) = " + lowered(f.Tag) + ")")
	}
	if f.Project != "" {
		project := cmp.Or(strings.TrimRight(f.Project, `/\`), f.Project) // a shell completes a folder with a slash
		require(lowered(project) + " IN (lower(c.project), lower(c.dir))")
	}
	if len(f.Within) > 0 {
		var places []string
		for _, folder := range f.Within {
			start := strings.TrimRight(strings.ReplaceAll(folder, `\`, "/"), "/") + "/"
			places = append(places, fmt.Sprintf(`substr(replace(c.dir, '\', '/') || '/', 1, %d) = %s`, utf8.RuneCountInString(start), valid(start)))
		}
		require("(" + strings.Join(places, " OR ") + ")")
	}
	if len(f.Bands) > 0 {
		require("c.band IN " + addList(p, f.Bands))
	}
	if f.Signal != "" {
		require("(c.key, c.run_mode) IN (SELECT session_key, run_mode FROM findings WHERE signal = " + p.add(f.Signal) + ")")
	}
	if key := f.Problem; key != (ProblemKey{}) {
		same := "f.tool = " + valid(key.Tool) + " AND f.error = " + valid(key.Error)
		if key.Error == "" {
			same += " AND f.signal = " + valid(key.Signal)
		}
		require("(c.key, c.run_mode) IN (SELECT session_key, run_mode FROM findings f WHERE " + isProblem + " AND " + same + ")")
	}
	if !f.Since.IsZero() {
		require("c.active_at >= " + p.add(f.Since.UnixMilli()))
	}
	if !f.Until.IsZero() {
		require("c.active_at < " + p.add(f.Until.UnixMilli()))
	}
	return strings.Join(conditions, " AND ")
}
