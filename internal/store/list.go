package store

import (
	"context"
	"database/sql"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/scoring"
)

// A Query asks for a list of sessions.
type Query struct {
	Filter
	// Search is text that the title or an event must hold, in any letter case.
	Search  string
	Order   Order
	Reverse bool
	Limit   int // 0 for all
}

// List calls visit with each page of the sessions that q selects.
func (s *Store) List(ctx context.Context, q Query, visit func([]scored.Session) error) error {
	limit := q.Limit
	if q.Search != "" {
		limit = 0
	}
	keys, err := s.keys(ctx, q, 0, limit)
	if err == nil && q.Search != "" {
		keys, err = s.search(ctx, keys, q.Search, q.Limit)
	}
	if err != nil {
		return fmt.Errorf("list sessions: %w", err)
	}
	for chunk := range slices.Chunk(keys, maxListArgs) {
		page, err := s.load(ctx, chunk)
		if err != nil {
			return fmt.Errorf("list sessions: %w", err)
		}
		if err := visit(page); err != nil {
			return err
		}
	}
	return nil
}

// Sessions is List for a result that is short enough to keep, with handles.
func (s *Store) Sessions(ctx context.Context, q Query) ([]scored.Session, error) {
	var all []scored.Session
	err := s.List(ctx, q, func(page []scored.Session) error {
		all = append(all, page...)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return all, s.addHandles(ctx, all)
}

// load returns the scored sessions among keys, in their order. It is one
// query, so that a score and its findings are of the same run.
func (s *Store) load(ctx context.Context, keys []string) ([]scored.Session, error) {
	byKey := make(map[string]*scored.Session, len(keys))
	var p params
	query := `
		SELECT c.key, c.id, c.agent, nullif(c.parent_id, ''), c.model, c.revision, c.title, c.project, c.dir,
			c.active_at, c.started_at, c.ended_at,
			c.human_turns, c.tool_calls, c.failed_tool_calls, c.rejected_tool_calls, c.interrupts, c.bad_lines,
			c.input_tokens, c.output_tokens, c.cache_read_tokens, c.cache_write_tokens, c.cost_usd,
			c.run_mode, c.score, c.band, c.scorer, c.weights, r.truncation, f.detail
		FROM canonical c JOIN runs r ON r.session_key = c.key AND r.run_mode = c.run_mode
		LEFT JOIN findings f ON f.session_key = c.key AND f.run_mode = c.run_mode
		WHERE c.key IN ` + addList(&p, keys) + ` ORDER BY f.position`
	err := eachRow(ctx, s.reader, query, p, func(rows *sql.Rows) error {
		var c scored.Session
		var detail []byte
		n, t := &c.Counts, &c.Tokens
		err := rows.Scan(&c.Key, &c.ID, &c.Agent, &c.ParentID, &c.Model, &c.Revision, &c.Title, &c.Project, &c.Dir,
			intoTime(&c.ActiveAt), intoOptionalTime(&c.Started), intoOptionalTime(&c.Ended),
			&n.HumanTurns, &n.ToolCalls, &n.FailedToolCalls, &n.RejectedToolCalls, &n.Interrupts, &n.BadLines,
			&t.Input, &t.Output, &t.CacheRead, &t.CacheWrite, &c.CostUSD,
			&c.Mode, &c.Score, &c.Band, &c.Scorer, &c.Weights, fromJSON{&c.Truncation}, &detail)
		if byKey[c.Key] == nil {
			byKey[c.Key] = &c
		}
		if err != nil || detail == nil {
			return err
		}
		var finding scoring.Finding
		err = json.Unmarshal(detail, &finding)
		byKey[c.Key].Findings = append(byKey[c.Key].Findings, finding)
		return err
	})

	sessions := make([]scored.Session, 0, len(keys))
	for _, key := range keys {
		if found := byKey[key]; found != nil {
			sessions = append(sessions, *found)
		}
	}
	return sessions, err
}
