package store

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/vitals/vitals/scoring/session"
	"github.com/vitals/vitals/scoring/verdict"
)

// A Field is something that sessions can be grouped by.
type Field string

// The fields. A session can have any number of tools and tags.
const (
	NoField   Field = ""
	ByModel   Field = "model"
	ByAgent   Field = "agent"
	ByProject Field = "project"
	ByTool    Field = toolFacet
	ByTag     Field = tagFacet
)

// Fields lists the fields.
var Fields = []Field{ByModel, ByAgent, ByProject, ByTool, ByTag}

// sql returns the field's value for the canonical view c, and the join that it needs.
func (f Field) sql() (value, join string) {
	switch f {
	case ByModel, ByAgent, ByProject:
		return "c." + string(f), ""
	case ByTool, ByTag:
		return "facet.value", "JOIN facets facet ON facet.session_key = c.key AND facet.kind = '" + string(f) + "'"
	}
	return "substr(c.key, 1, 0)", "" // PostgreSQL won't group by a constant
}

// A Cell sums up the sessions that have one value of a field, on one day.
type Cell struct {
	Value string
	// Day counts the days since 1970, in the time zone that was asked for.
	Day int64

	Sessions, Green, Yellow, Red int
	// Sum and SumOfSquares are of the canonical scores.
	Sum, SumOfSquares float64
	// Deep counts the judged sessions. Failed and Unavailable count those of
	// the rest for which that was tried.
	Deep, Failed, Unavailable int

	// Usage is of the model that is named, and includes subagents'.
	Model string
	Usage Usage
}

// Usage is what some sessions of one model used.
type Usage struct {
	Tokens int64
	// Costed counts the sessions whose logs record a cost, and CostUSD sums it.
	Costed  int
	CostUSD float64
	// Priceable counts the others whose logs have tokens, and Uncosted sums those.
	Priceable int
	Uncosted  session.Tokens
	// Logs counts all of them, subagents' too.
	Logs int
}

// usageColumns sums up the sessions of a table named u.
const usageColumns = `
	sum(u.input_tokens + u.output_tokens + u.cache_read_tokens + u.cache_write_tokens), count(u.cost_usd), coalesce(sum(u.cost_usd), 0),
	count(*) FILTER (WHERE u.cost_usd IS NULL AND u.input_tokens + u.output_tokens > 0),
	coalesce(sum(u.input_tokens) FILTER (WHERE u.cost_usd IS NULL), 0), coalesce(sum(u.output_tokens) FILTER (WHERE u.cost_usd IS NULL), 0),
	coalesce(sum(u.cache_read_tokens) FILTER (WHERE u.cost_usd IS NULL), 0), coalesce(sum(u.cache_write_tokens) FILTER (WHERE u.cost_usd IS NULL), 0),
	count(*)`

func (u *Usage) fields() []any {
	t := &u.Uncosted
	return []any{&u.Tokens, &u.Costed, &u.CostUSD, &u.Priceable, &t.Input, &t.Output, &t.CacheRead, &t.CacheWrite, &u.Logs}
}

// dayIn returns the day of a session's last activity. Neither engine knows the
// user's time zone, so the offsets of the last ten years are spelled out.
func dayIn(zone *time.Location) string {
	var cases strings.Builder
	at := time.Now().AddDate(1, 0, 0).In(zone)
	for oldest := at.AddDate(-11, 0, 0); ; {
		start, _ := at.ZoneBounds()
		_, offset := at.Zone()
		if start.Before(oldest) {
			return fmt.Sprintf("(c.active_at + CASE WHEN FALSE THEN 0%s ELSE %d END) / 86400000", cases.String(), 1000*offset)
		}
		fmt.Fprintf(&cases, " WHEN c.active_at >= %d THEN %d", start.UnixMilli(), 1000*offset)
		at = start.Add(-time.Second)
	}
}

// Cells sums up the selected sessions. Several cells can have the same value
// and day; they add up.
func (s *Store) Cells(ctx context.Context, f Filter, by Field, zone *time.Location) ([]Cell, error) {
	value, join := by.sql()
	head := "SELECT " + value + ", " + dayIn(zone) + ", "
	type query struct {
		columns, from, condition string
		fields                   func(*Cell) []any
	}
	own := query{
		`c.model, count(*) FILTER (WHERE c.band = 'green'), count(*) FILTER (WHERE c.band = 'yellow'), count(*) FILTER (WHERE c.band = 'red'),
		coalesce(sum(c.score), 0), coalesce(sum(c.score * c.score), 0), count(*) FILTER (WHERE c.run_mode = 'deep_success'), count(*),` +
			strings.ReplaceAll(usageColumns, "u.", "c."),
		`canonical c`, "",
		func(c *Cell) []any {
			return append([]any{&c.Model, &c.Green, &c.Yellow, &c.Red, &c.Sum, &c.SumOfSquares, &c.Deep, &c.Sessions}, c.Usage.fields()...)
		},
	}
	queries := []query{{
		`u.model,` + usageColumns,
		`sessions u CROSS JOIN canonical c`,
		`u.parent_id > '' AND substr(c.id, 1, 8) = substr(u.parent_id, 1, 8) AND c.id = u.parent_id AND c.agent = u.agent`,
		func(c *Cell) []any { return append([]any{&c.Model}, c.Usage.fields()...) },
	}, {
		`c.model, count(DISTINCT c.key) FILTER (WHERE tried.run_mode = 'deep_failed'),
		count(DISTINCT c.key) - count(DISTINCT c.key) FILTER (WHERE tried.run_mode = 'deep_failed')`,
		`runs tried CROSS JOIN canonical c`,
		`tried.cause IS NOT NULL AND c.key = tried.session_key AND c.revision = tried.revision AND c.run_mode = 'deterministic'`,
		func(c *Cell) []any { return []any{&c.Model, &c.Failed, &c.Unavailable} },
	}}
	for _, own.condition = range keyRanges("c.key") {
		queries = append(queries, own)
	}

	results := make([][]Cell, len(queries))
	group, ctx := errgroup.WithContext(ctx)
	for i, q := range queries {
		group.Go(func() error {
			var p params
			text := head + q.columns + " FROM " + q.from + " " + join + " WHERE " + q.condition + " AND " + f.where(&p) + " GROUP BY 2, 1, 3"
			return eachRow(ctx, s.reader, text, p, func(rows *sql.Rows) error {
				var c Cell
				err := rows.Scan(append([]any{&c.Value, &c.Day}, q.fields(&c)...)...)
				results[i] = append(results[i], c)
				return err
			})
		})
	}
	if err := group.Wait(); err != nil {
		return nil, fmt.Errorf("sum up sessions: %w", err)
	}
	return slices.Concat(results...), nil
}

// keyRanges splits the sessions into equal parts, since SQLite gives one query
// one core. Keys are hexadecimal digests.
func keyRanges(column string) []string {
	return []string{
		column + ` >= '0' AND ` + column + ` < '4'`, column + ` >= '4' AND ` + column + ` < '8'`,
		column + ` >= '8' AND ` + column + ` < 'c'`, column + ` >= 'c' AND ` + column + ` < 'g'`,
	}
}

// A Judged is a verdict that counts now.
type Judged struct {
	Verdict verdict.Verdict
	// Chance is that of having been picked, or 0 where a person chose the session.
	Chance float64
}

// Verdicts returns those of the selected sessions.
func (s *Store) Verdicts(ctx context.Context, f Filter) ([]Judged, error) {
	var all []Judged
	var p params
	query := `
		SELECT deep.verdict, coalesce(pick.chance, 0) FROM runs deep CROSS JOIN canonical c
		LEFT JOIN chances pick ON pick.session_key = c.key AND pick.revision = c.revision AND pick.picked
		WHERE deep.run_mode = 'deep_success' AND c.key = deep.session_key AND c.run_mode = 'deep_success' AND ` + f.where(&p)
	err := eachRow(ctx, s.reader, query, p, func(rows *sql.Rows) error {
		var j Judged
		err := rows.Scan(fromJSON{&j.Verdict}, &j.Chance)
		all = append(all, j)
		return err
	})
	return all, err
}

// A PlainScore is a session's deterministic run.
type PlainScore struct {
	Key   string
	Score *float64
	// IsCurrent is false where the run is of another revision, scorer or weights.
	IsCurrent bool
	// Signals has those with more than weak evidence.
	Signals []string
}

// PlainScores returns the deterministic runs of the selected sessions.
func (s *Store) PlainScores(ctx context.Context, f Filter, scorer, weights string) (scores []PlainScore, err error) {
	var p params
	query := `
		SELECT c.key, plain.score, plain.revision = c.revision AND plain.scorer = ` + p.add(scorer) + ` AND plain.weights = ` + p.add(weights) + `, f.signal
		FROM canonical c JOIN runs plain ON plain.session_key = c.key AND plain.run_mode = 'deterministic'
		LEFT JOIN findings f ON f.session_key = c.key AND f.run_mode = 'deterministic' AND NOT f.weak
		WHERE ` + f.where(&p) + ` ORDER BY c.key`
	err = eachRow(ctx, s.reader, query, p, func(rows *sql.Rows) error {
		var score PlainScore
		var signal sql.NullString
		err := rows.Scan(&score.Key, &score.Score, &score.IsCurrent, &signal)
		if len(scores) == 0 || scores[len(scores)-1].Key != score.Key {
			scores = append(scores, score)
		}
		if last := &scores[len(scores)-1]; signal.Valid {
			last.Signals = append(last.Signals, signal.String)
		}
		return err
	})
	return scores, err
}
