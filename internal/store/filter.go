package store

import (
	"strings"
	"time"

	"github.com/vitals/vitals/scoring"
)

// A Filter selects sessions. Its zero value selects all but the subagents'.
type Filter struct {
	Agent   string
	Model   string // any part of the name
	Project string // the name or the whole directory
	Bands   []scoring.Band
	Signal  string
	// Since and Until bound the time of the last activity. Until is exclusive.
	Since, Until time.Time
	Subagents    bool
}

// where returns the condition on the canonical view, named c.
func (f Filter) where(p *params) string {
	conditions := []string{"c.parent_id = ''"}
	if f.Subagents {
		conditions[0] = "TRUE"
	}
	require := func(condition string) { conditions = append(conditions, condition) }

	if f.Agent != "" {
		require("lower(c.agent) = lower(" + p.add(f.Agent) + ")")
	}
	if f.Model != "" {
		literal := strings.NewReplacer("!", "!!", "%", "!%", "_", "!_").Replace(f.Model)
		require("lower(c.model) LIKE lower(" + p.add("%"+literal+"%") + ") ESCAPE '!'")
	}
	if f.Project != "" {
		require("lower(" + p.add(f.Project) + ") IN (lower(c.project), lower(c.dir))")
	}
	if len(f.Bands) > 0 {
		require("c.band IN " + addList(p, f.Bands))
	}
	if f.Signal != "" {
		require("(c.key, c.run_mode) IN (SELECT session_key, run_mode FROM findings WHERE signal = " + p.add(f.Signal) + ")")
	}
	if !f.Since.IsZero() {
		require("c.active_at >= " + p.add(f.Since.UnixMilli()))
	}
	if !f.Until.IsZero() {
		require("c.active_at < " + p.add(f.Until.UnixMilli()))
	}
	return strings.Join(conditions, " AND ")
}
