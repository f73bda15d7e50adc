// Package atif reads the Agent Trajectory Interchange Format, which Harbor
// writes for every agent that it runs.
package atif

import (
	"cmp"
	"strings"

	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
	"github.com/vitals/vitals/pipeline/formats/internal/timeline"
	"github.com/vitals/vitals/scoring/session"
)

const name = "atif"

// Format is the entry for the registry of formats.
var Format = logfile.Format{Name: name, Recognise: recognise, Read: read}

func recognise(r logfile.Shape) bool {
	return strings.HasPrefix(r.Field("schema_version").Text(), "ATIF-")
}

// A trajectory can name other files. They are not opened: the paths are
// untrusted, and a scan of the folder finds those files anyway.
type trajectory struct {
	SessionID    logfile.Text `json:"session_id"`
	TrajectoryID logfile.Text `json:"trajectory_id"`
	Agent        struct {
		Name  string `json:"name"`
		Model string `json:"model_name"`
		Extra struct {
			Dirs     []string     `json:"cwds"`
			ParentID logfile.Text `json:"parent_session_id"`
			Dir      logfile.Text `json:"cwd"`
		} `json:"extra"`
	} `json:"agent"`
	Steps logfile.List[step] `json:"steps"`
	Total struct {
		Prompt     int64    `json:"total_prompt_tokens"`
		Completion int64    `json:"total_completion_tokens"`
		Cached     int64    `json:"total_cached_tokens"`
		CostUSD    *float64 `json:"total_cost_usd"`
	} `json:"final_metrics"`
	Subagents logfile.List[trajectory] `json:"subagent_trajectories"`
}

func read(log *logfile.Log) error {
	for t := range logfile.Rows[trajectory](log) {
		if err := t.emit(log, nil); err != nil {
			return err
		}
	}
	return nil
}

// emit hands on the trajectory's session, and then those of its subagents.
func (t *trajectory) emit(log *logfile.Log, parent *session.Session) error {
	r := run{Builder: timeline.New(cmp.Or(t.Agent.Name, name)), unknown: log.Unknown, calls: map[string]session.Event{}, processes: map[string]string{}}
	r.Partial = hasOwnLog(r.Agent)
	r.ID, r.ParentID, r.Dir = string(cmp.Or(t.SessionID, t.TrajectoryID)), string(t.Agent.Extra.ParentID), string(t.Agent.Extra.Dir)
	if r.Dir == "" && len(t.Agent.Extra.Dirs) > 0 {
		r.Dir = t.Agent.Extra.Dirs[0]
	}
	if parent != nil {
		r.Agent, r.ParentID = parent.Agent, parent.ID
	} else if r.ParentID != "" {
		// A parent is found by its agent, and Terminus names its helpers after itself.
		r.Agent, _, _ = strings.Cut(r.Agent, "-summarization-")
	}
	if r.ParentID != "" { // a session id can be that of the whole run
		if r.ID = cmp.Or(string(t.TrajectoryID), r.ID); r.ID == r.ParentID {
			r.ID = ""
		}
	}
	for i := range t.Steps {
		r.add(&t.Steps[i])
	}
	r.Model = cmp.Or(r.Model, t.Agent.Model)
	if len(t.Subagents) == 0 && !r.hasCopies { // else the totals have other sessions in them
		total := metrics{Prompt: t.Total.Prompt, Completion: t.Total.Completion, Cached: t.Total.Cached, CostUSD: t.Total.CostUSD}
		r.Tokens = cmp.Or(r.Tokens, total.tokens())
		if r.Tokens.Output == total.Completion && r.Tokens.CacheRead == total.Cached {
			r.CostUSD = cmp.Or(r.CostUSD, total.CostUSD)
		}
	}

	s := r.Finish()
	if s != nil {
		parent = &session.Session{Agent: s.Agent, ID: s.ID}
	}
	if err := log.Emit(s); err != nil {
		return err
	}
	for i := range t.Subagents {
		if err := t.Subagents[i].emit(log, parent); err != nil {
			return err
		}
	}
	return nil
}
