package store

import (
	"cmp"
	"context"
	"fmt"
)

// An Order sorts a list of sessions.
type Order string

// The orders. Each puts first what people look for: the newest, the worst, the largest.
const (
	ByTime   Order = "time"
	ByScore  Order = "score"
	ByTokens Order = "tokens"
	ByCalls  Order = "calls"
)

// Orders lists the valid orders.
var Orders = []Order{ByTime, ByScore, ByTokens, ByCalls}

// Up to so many sessions are quicker to look up than all runs are to go through.
const fewSessions = 20_000

// A page is first sought among so many more sessions than it needs. Tests lower it.
var spareLeaders = 2000

func (q Query) orderBy() string {
	value, descending := "c.active_at", true
	switch q.Order {
	case ByScore:
		value, descending = "c.score", false
	case ByTokens:
		value = "c.input_tokens + c.output_tokens + c.cache_read_tokens + c.cache_write_tokens"
	case ByCalls:
		value = "c.tool_calls"
	}
	if descending != q.Reverse {
		value += " DESC"
	}
	if q.Order == ByScore {
		value += " NULLS LAST"
	}
	return value + ", c.active_at DESC, c.key"
}

// keys returns those of the sessions that q's filter selects, in q's order. A limit of 0 means all.
//
// Reading one table is quick, and finding each session's canonical run is not.
// So it first tries the leaders of one table, which mostly fill the page.
func (s *Store) keys(ctx context.Context, q Query, offset, limit int) ([]string, error) {
	among := func(narrowing func(*params) string) ([]string, error) {
		var p params
		query := `SELECT c.key FROM canonical c WHERE ` + narrowing(&p) + ` AND ` + q.where(&p) + ` ORDER BY ` + q.orderBy()
		if limit > 0 {
			query += ` LIMIT ` + p.add(limit) + ` OFFSET ` + p.add(offset)
		}
		return column[string](ctx, s.reader, query, p...)
	}
	if limit > 0 {
		if keys, err := among(func(p *params) string { return q.leaders(p, offset+limit+spareLeaders) }); err != nil || len(keys) == limit {
			return keys, err
		}
	}
	var p params
	selected := func(p *params) string { return `SELECT c.key FROM sessions c WHERE ` + q.withoutRuns().where(p) }
	count, err := column[int](ctx, s.reader, fmt.Sprintf(`SELECT count(*) FROM (%s LIMIT %d) AS few`, selected(&p), fewSessions), p...)
	switch {
	case err != nil:
		return nil, err
	case count[0] < fewSessions:
		return among(func(p *params) string { return `c.key IN (` + selected(p) + `)` })
	}
	return among(func(*params) string { return "TRUE" })
}

// leaders returns a condition that holds for a start of q's list, and for 2n sessions at most.
func (q Query) leaders(p *params, n int) string {
	if q.Order != ByScore {
		return `c.key IN (` + q.firstSessions(p, n) + `)`
	}
	before, direction, runs := "<", "ASC", `FROM runs WHERE score IS NOT NULL`
	if q.Reverse {
		before, direction = ">", "DESC"
	}
	if len(q.Bands) > 0 {
		runs += ` AND band IN ` + addList(p, q.Bands)
	}
	// Thousands can tie at the nth score, and of those the newest come first.
	nth := fmt.Sprintf(`(SELECT score %s ORDER BY score %s LIMIT 1 OFFSET %d)`, runs, direction, n)
	return fmt.Sprintf(`c.score %[1]s= %[2]s AND c.key IN (SELECT session_key %[3]s AND score %[1]s %[2]s UNION ALL SELECT key FROM (%[4]s) AS newest)`,
		before, nth, runs, Query{Filter: q.Filter}.firstSessions(p, n))
}

func (q Query) firstSessions(p *params, n int) string {
	where := isTopLevel
	if f := q.withoutRuns(); !f.IsZero() || cmp.Or(q.Order, ByTime) != ByTime {
		where = f.where(p)
	}
	return fmt.Sprintf(`SELECT c.key FROM sessions c WHERE %s ORDER BY %s LIMIT %d`, where, q.orderBy(), n)
}
