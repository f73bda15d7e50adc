package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/vitals/vitals/cmd/internal/selection"
	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/pipeline/trends"
	"github.com/vitals/vitals/scoring"
)

// An answer goes into a model's context, so it is short.
const defaultLimit, maxLimit = 10, 100

// A Filter has the arguments that select sessions. It is exported for the schema's reflection.
type Filter struct {
	Project string `json:"project,omitempty" jsonschema:"a project's name or its whole directory; a dot for the current repository"`
	Agent   string `json:"agent,omitempty" jsonschema:"such as claude-code, codex or hermes"`
	Model   string `json:"model,omitempty" jsonschema:"any part of a model's name"`
	Tag     string `json:"tag,omitempty" jsonschema:"a tag that a scan gave"`
	Band    string `json:"band,omitempty" jsonschema:"green, yellow, red or none; several with commas"`
	Signal  string `json:"signal,omitempty" jsonschema:"only sessions with a finding of this name"`
	Since   string `json:"since,omitempty" jsonschema:"a date such as 2026-03-01, or an age such as 36h, 7d or 2w"`
	Until   string `json:"until,omitempty" jsonschema:"a date or an age"`
	Limit   int    `json:"limit,omitempty" jsonschema:"the most rows, up to 100; 10 by default"`
}

func (s *Server) selected(in Filter) (f store.Filter, limit int, err error) {
	if in.Project == "." {
		in.Project, f.Within = "", s.Here
	}
	values := map[string]string{
		"project": in.Project, "agent": in.Agent, "model": in.Model, "tag": in.Tag, "band": in.Band, "signal": in.Signal, "since": in.Since, "until": in.Until,
	}
	for _, condition := range selection.Conditions {
		if value := values[condition.Name]; value != "" {
			if err := condition.Set(&f, value); err != nil {
				return f, 0, fmt.Errorf("%s is wrong: %w", condition.Name, err)
			}
		}
	}
	if in.Limit < 0 || in.Limit > maxLimit {
		return f, 0, fmt.Errorf("limit must be from 1 to %d", maxLimit)
	}
	return f, cmp.Or(in.Limit, defaultLimit), nil
}

type sessionsInput struct {
	Filter
	Search string `json:"search,omitempty" jsonschema:"text that the transcript must hold"`
	Sort   string `json:"sort,omitempty" jsonschema:"time (the newest first, by default), score (the worst first), tokens or calls"`
	Offset uint   `json:"offset,omitempty" jsonschema:"next_offset of the page before"`
}

type brief struct {
	ID       string       `json:"session_id"`
	Key      string       `json:"key"`
	Agent    string       `json:"agent"`
	Model    string       `json:"model"`
	Project  string       `json:"project"`
	Title    string       `json:"title"`
	ActiveAt time.Time    `json:"active_at"`
	Score    *float64     `json:"score"`
	Band     scoring.Band `json:"band"`
	Findings []string     `json:"findings"`
}

func briefOf(s scored.Session) brief {
	b := brief{ID: s.ID, Key: s.Key, Agent: s.Agent, Model: s.Model, Project: s.Project, Title: s.Title, ActiveAt: s.ActiveAt, Score: s.Score, Band: s.Band}
	for _, finding := range s.Findings {
		if !finding.Weak {
			b.Findings = append(b.Findings, finding.Signal+": "+finding.Summary)
		}
	}
	return b
}

func briefsOf(sessions []scored.Session) (briefs []brief) {
	for _, session := range sessions {
		briefs = append(briefs, briefOf(session))
	}
	return briefs
}

func (s *Server) sessions(ctx context.Context, from *store.Store, in sessionsInput) (_ any, err error) {
	const searchPatience = 10 * time.Second
	q := store.Query{Search: in.Search}
	if q.Filter, q.Limit, err = s.selected(in.Filter); err != nil {
		return nil, err
	}
	if q.Order, err = selection.OneOf("orders", store.Orders, cmp.Or(in.Sort, string(store.ByTime))); err != nil {
		return nil, fmt.Errorf("sort is wrong: %w", err)
	}
	page, err := from.Page(ctx, q, int(min(in.Offset, 1<<30)), time.Now().Add(searchPatience))
	if err != nil {
		return nil, err
	}
	return map[string]any{"sessions": briefsOf(page.Sessions), "next_offset": page.NextOffset}, nil
}

type findingsInput struct {
	ID string `json:"session_id" jsonschema:"a session's id, the start of it, or its key"`
}

func (*Server) findings(ctx context.Context, from *store.Store, in findingsInput) (any, error) {
	found, err := from.Find(ctx, in.ID)
	if ambiguous, ok := errors.AsType[*store.AmbiguousError](err); ok {
		var keys []string
		for _, candidate := range ambiguous.Candidates {
			keys = append(keys, candidate.Key)
		}
		return nil, fmt.Errorf("%w; their keys are %s", err, selection.Joined(keys))
	} else if errors.Is(err, store.ErrNotFound) {
		return nil, fmt.Errorf("no session has the id %q; vitals_sessions lists them", in.ID)
	} else if err != nil {
		return nil, err
	}
	detail, err := from.Detail(ctx, found)
	if err != nil {
		return nil, err
	}
	return struct {
		*scored.Detail
		Subagents []brief `json:"subagents"`
	}{detail, briefsOf(detail.Subagents)}, nil
}

type trendsInput struct {
	Filter
	By string `json:"by,omitempty" jsonschema:"day (by default), week, model, agent, project, tool, tag or skill"`
}

func (s *Server) trends(ctx context.Context, from *store.Store, in trendsInput) (any, error) {
	f, limit, err := s.selected(in.Filter)
	if err != nil {
		return nil, err
	}
	q := trends.Query{Filter: f, Zone: time.Local, Prices: s.Settings.Prices}
	if q.By, err = selection.OneOf("choices", selection.Groupings(), cmp.Or(in.By, trends.ByDay)); err != nil {
		return nil, fmt.Errorf("by is wrong: %w", err)
	}
	trend, err := trends.Over(ctx, from, q)
	if err != nil {
		return nil, err
	}
	leftOut := max(len(trend.Rows)-limit, 0)
	trend.Rows = trend.Rows[leftOut:] // the newest, or the worst
	return struct {
		*trends.Trend
		LeftOut int `json:"rows_left_out"`
	}{trend, leftOut}, nil
}

func (s *Server) problems(ctx context.Context, from *store.Store, in Filter) (any, error) {
	f, limit, err := s.selected(in)
	if err != nil {
		return nil, err
	}
	problems, err := trends.Problems(ctx, from, f, time.Now(), limit)
	if err != nil {
		return nil, err
	}
	overview, err := from.Overview(ctx, f) // so that no problems in no sessions isn't taken for health
	if err != nil {
		return nil, err
	}
	return map[string]any{"sessions": overview.Sessions, "bands": overview.Bands, "problems": problems}, nil
}
