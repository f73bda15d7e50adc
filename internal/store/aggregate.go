package store

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/vitals/vitals/scoring"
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

func (c *Cell) add(o *Cell) {
	c.Sessions, c.Green, c.Yellow, c.Red = c.Sessions+o.Sessions, c.Green+o.Green, c.Yellow+o.Yellow, c.Red+o.Red
	c.Sum, c.SumOfSquares = c.Sum+o.Sum, c.SumOfSquares+o.SumOfSquares
	c.Deep, c.Failed, c.Unavailable = c.Deep+o.Deep, c.Failed+o.Failed, c.Unavailable+o.Unavailable
	u, v := &c.Usage, &o.Usage
	u.Tokens, u.Logs = u.Tokens+v.Tokens, u.Logs+v.Logs
	u.Costed, u.CostUSD, u.Priceable = u.Costed+v.Costed, u.CostUSD+v.CostUSD, u.Priceable+v.Priceable
	t, w := &u.Uncosted, &v.Uncosted
	t.Input, t.Output, t.CacheRead, t.CacheWrite = t.Input+w.Input, t.Output+w.Output, t.CacheRead+w.CacheRead, t.CacheWrite+w.CacheWrite
}

func usageOf(t session.Tokens, cost sql.NullFloat64) Usage {
	u := Usage{Logs: 1, Tokens: t.Input + t.Output + t.CacheRead + t.CacheWrite}
	if cost.Valid {
		u.Costed, u.CostUSD = 1, cost.Float64
	} else if t.Input+t.Output > 0 {
		u.Priceable, u.Uncosted = 1, t
	}
	return u
}

// Cells sums up the selected sessions. Several cells can have the same value
// and day; they add up.
//
// The joining and grouping is done here: SQLite groups by sorting, which takes
// several times as long, and neither engine knows the user's time zone.
func (s *Store) Cells(ctx context.Context, f Filter, by Field, zone *time.Location) ([]Cell, error) {
	var (
		own       map[string]*Cell
		subagents map[string][]Cell
		hasFailed map[string]bool
		members   map[string]string
	)
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) { own, err = s.sessionCells(ctx, f, by, zone); return err })
	group.Go(func() (err error) { hasFailed, err = s.triedInVain(ctx); return err })
	if !f.Subagents { // else they count for themselves
		group.Go(func() (err error) { subagents, err = s.subagentCells(ctx); return err })
	}
	isFacet := by == ByTool || by == ByTag
	if isFacet {
		group.Go(func() (err error) { members, err = s.facetMembers(ctx, string(by)); return err })
	}
	if err := group.Wait(); err != nil {
		return nil, fmt.Errorf("sum up sessions: %w", err)
	}
	for key, failed := range hasFailed {
		switch c := own[key]; {
		case c == nil || c.Deep > 0:
		case failed:
			c.Failed = 1
		default:
			c.Unavailable = 1
		}
	}

	type place struct {
		value, model string
		day          int64
	}
	var cells []Cell
	index := map[place]int{}
	add := func(at place, c *Cell) {
		i, known := index[at]
		if !known {
			i, index[at], cells = len(cells), len(cells), append(cells, Cell{Value: at.value, Model: at.model, Day: at.day})
		}
		cells[i].add(c)
	}
	count := func(key, value string, c *Cell) {
		add(place{value, c.Model, c.Day}, c)
		for _, subagent := range subagents[key] {
			add(place{value, subagent.Model, c.Day}, &subagent)
		}
	}
	if !isFacet {
		for key, c := range own {
			count(key, c.Value, c)
		}
	}
	for value, keys := range members {
		clear(index) // a small map is a fast one
		for key := range strings.SplitSeq(keys, ",") {
			if c := own[key]; c != nil {
				count(key, value, c)
			}
		}
	}
	return cells, nil
}

// sessionCells returns a cell for each selected session, by its key.
func (s *Store) sessionCells(ctx context.Context, f Filter, by Field, zone *time.Location) (map[string]*Cell, error) {
	value := "''"
	if by == ByModel || by == ByAgent || by == ByProject {
		value = "c." + string(by)
	}
	var p params
	query := `
		SELECT c.key, ` + value + `, c.model, c.active_at, c.score, c.band, c.run_mode = 'deep_success',
			c.input_tokens, c.output_tokens, c.cache_read_tokens, c.cache_write_tokens, c.cost_usd
		FROM canonical c WHERE ` + f.where(&p)
	var (
		key, band, valueOf, model string
		activeAt                  int64
		score, cost               sql.NullFloat64
		isDeep                    bool
		t                         session.Tokens
	)
	fields := []any{&key, &valueOf, &model, &activeAt, &score, &band, &isDeep, &t.Input, &t.Output, &t.CacheRead, &t.CacheWrite, &cost}
	cells := map[string]*Cell{}
	err := eachRow(ctx, s.reader, query, p, func(rows *sql.Rows) error {
		err := rows.Scan(fields...)
		c := &Cell{
			Value: valueOf, Day: dayOf(time.UnixMilli(activeAt).In(zone)), Model: model, Usage: usageOf(t, cost),
			Sessions: 1, Sum: score.Float64, SumOfSquares: score.Float64 * score.Float64,
		}
		switch scoring.Band(band) {
		case scoring.Green:
			c.Green = 1
		case scoring.Yellow:
			c.Yellow = 1
		case scoring.Red:
			c.Red = 1
		}
		if cells[key] = c; isDeep {
			c.Deep = 1
		}
		return err
	})
	return cells, err
}

func dayOf(t time.Time) int64 {
	year, month, day := t.Date()
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix() / 86400
}

// subagentCells returns what subagents used, by the key of their parent. Of
// several sessions with that id, the parent is the one closest in time.
func (s *Store) subagentCells(ctx context.Context) (map[string][]Cell, error) {
	cells, last := map[string][]Cell{}, ""
	err := eachRow(ctx, s.reader, `
		SELECT u.key, parent.key, u.model, u.input_tokens, u.output_tokens, u.cache_read_tokens, u.cache_write_tokens, u.cost_usd
		FROM sessions u CROSS JOIN sessions parent
		WHERE u.parent_id > '' AND substr(parent.id, 1, 8) = substr(u.parent_id, 1, 8) AND parent.id = u.parent_id AND parent.agent = u.agent
		ORDER BY u.parent_id, u.key, abs(parent.active_at - u.active_at), parent.key`,
		nil, func(rows *sql.Rows) error {
			var key, parent, model string
			var t session.Tokens
			var cost sql.NullFloat64
			err := rows.Scan(&key, &parent, &model, &t.Input, &t.Output, &t.CacheRead, &t.CacheWrite, &cost)
			if key != last {
				cells[parent], last = append(cells[parent], Cell{Model: model, Usage: usageOf(t, cost)}), key
			}
			return err
		})
	return cells, err
}

// triedInVain has the sessions whose revision has a deep run with no verdict:
// true where the judge failed, and false where it was only unavailable.
func (s *Store) triedInVain(ctx context.Context) (map[string]bool, error) {
	hasFailed := map[string]bool{}
	err := eachRow(ctx, s.reader, `
		SELECT s.key, tried.run_mode = 'deep_failed' FROM runs tried CROSS JOIN sessions s
		WHERE tried.cause IS NOT NULL AND s.key = tried.session_key AND s.revision = tried.revision`,
		nil, func(rows *sql.Rows) error {
			var key string
			var failed bool
			err := rows.Scan(&key, &failed)
			hasFailed[key] = hasFailed[key] || failed
			return err
		})
	return hasFailed, err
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
