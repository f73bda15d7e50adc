package store

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/session"
)

// A Field is something that sessions can be grouped by.
type Field string

// The fields. A session can have any number of tools, tags and skills.
const (
	NoField   Field = ""
	ByModel   Field = "model"
	ByAgent   Field = "agent"
	ByProject Field = "project"
	ByTool    Field = toolFacet
	ByTag     Field = tagFacet
	BySkill   Field = skillFacet
)

// Fields lists the fields.
var Fields = []Field{ByModel, ByAgent, ByProject, ByTool, ByTag, BySkill}

// IsFacet reports whether a session can have several values of the field.
func (f Field) IsFacet() bool { return f == ByTool || f == ByTag || f == BySkill }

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

// A modelUse is what one log used.
type modelUse struct {
	model  string
	tokens session.Tokens
	cost   sql.NullFloat64
}

const modelUseColumns = `c.model, c.input_tokens, c.output_tokens, c.cache_read_tokens, c.cache_write_tokens, c.cost_usd`

func (m *modelUse) fields() []any {
	return []any{&m.model, &m.tokens.Input, &m.tokens.Output, &m.tokens.CacheRead, &m.tokens.CacheWrite, &m.cost}
}

func (u *Usage) add(m *modelUse) {
	t, sum := &m.tokens, &u.Uncosted
	u.Logs, u.Tokens = u.Logs+1, u.Tokens+t.Input+t.Output+t.CacheRead+t.CacheWrite
	if m.cost.Valid {
		u.Costed, u.CostUSD = u.Costed+1, u.CostUSD+m.cost.Float64
	} else if t.Input+t.Output > 0 {
		u.Priceable++
		sum.Input, sum.Output = sum.Input+t.Input, sum.Output+t.Output
		sum.CacheRead, sum.CacheWrite = sum.CacheRead+t.CacheRead, sum.CacheWrite+t.CacheWrite
	}
}

// A standing is a session's canonical score, and what came of judging it.
type standing struct {
	key   fixedKey
	score sql.NullFloat64
	band  string
	mode  scored.Mode
}

func (c *Cell) add(s *standing) {
	c.Sessions, c.Sum, c.SumOfSquares = c.Sessions+1, c.Sum+s.score.Float64, c.SumOfSquares+s.score.Float64*s.score.Float64
	switch scoring.Band(s.band) {
	case scoring.Green:
		c.Green++
	case scoring.Yellow:
		c.Yellow++
	case scoring.Red:
		c.Red++
	}
	switch s.mode {
	case scored.DeepSuccess:
		c.Deep++
	case scored.DeepFailed:
		c.Failed++
	case scored.DeepUnavailable:
		c.Unavailable++
	}
}

// A fixedKey is a session's key that a map can compare without following a pointer.
type fixedKey [16]byte

func fixed(key string) (k fixedKey) {
	copy(k[:], key)
	return k
}

// A tally is all that one session adds to its cells.
type tally struct {
	standing
	value     string
	day       int64
	use       modelUse
	subagents []modelUse
}

// Cells sums up the selected sessions. Several cells can have the same value
// and day; they add up.
//
// It reads each table straight through, and joins and groups the rows itself.
// SQLite takes several times as long, and neither engine knows the user's time zone.
func (s *Store) Cells(ctx context.Context, f Filter, by Field, zone *time.Location) ([]Cell, error) {
	var (
		selected  []*tally
		standings []standing
		subagents map[string][]modelUse
		members   map[string]string
	)
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) { selected, err = s.tallies(ctx, f, by, zone); return err })
	group.Go(func() (err error) { standings, err = s.standings(ctx); return err })
	if !f.Subagents { // else they count for themselves
		group.Go(func() (err error) { subagents, err = s.subagentUse(ctx); return err })
	}
	isFacet := by.IsFacet()
	if isFacet {
		group.Go(func() (err error) { members, err = s.facetMembers(ctx, string(by)); return err })
	}
	if err := group.Wait(); err != nil {
		return nil, fmt.Errorf("sum up sessions: %w", err)
	}

	byKey := make(map[fixedKey]*tally, len(selected))
	for _, t := range selected {
		byKey[t.key] = t
	}
	for _, standing := range standings {
		if t := byKey[standing.key]; t != nil {
			t.standing = standing
		}
	}
	for key, uses := range subagents {
		if t := byKey[fixed(key)]; t != nil {
			t.subagents = uses
		}
	}
	if isFacet {
		return facetCells(members, byKey), nil
	}
	sheet := sheet{index: map[place]int{}}
	for _, t := range selected {
		sheet.add(t.value, t)
	}
	return sheet.cells, nil
}

// facetCells works on the values in parallel, since each session is in several.
func facetCells(members map[string]string, byKey map[fixedKey]*tally) []Cell {
	values := slices.Sorted(maps.Keys(members))
	parts := make([][]Cell, len(values))
	var group sync.WaitGroup
	for i, value := range values {
		group.Go(func() {
			sheet := sheet{index: map[place]int{}}
			for key := range strings.SplitSeq(members[value], ",") {
				if t := byKey[fixed(key)]; t != nil {
					sheet.add(value, t)
				}
			}
			parts[i] = sheet.cells
		})
	}
	group.Wait()
	return slices.Concat(parts...)
}

func dayOf(t time.Time) int64 {
	year, month, day := t.Date()
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix() / 86400
}

type place struct {
	value, model string
	day          int64
}

type sheet struct {
	cells []Cell
	index map[place]int
}

func (s *sheet) at(p place) *Cell {
	i, known := s.index[p]
	if !known {
		i = len(s.cells)
		s.index[p], s.cells = i, append(s.cells, Cell{Value: p.value, Model: p.model, Day: p.day})
	}
	return &s.cells[i]
}

func (s *sheet) add(value string, t *tally) {
	if t.mode == "" { // it still waits for its score
		return
	}
	own := s.at(place{value, t.use.model, t.day})
	own.add(&t.standing)
	own.Usage.add(&t.use)
	for i := range t.subagents {
		s.at(place{value, t.subagents[i].model, t.day}).Usage.add(&t.subagents[i])
	}
}

// tallies starts one for each selected session.
func (s *Store) tallies(ctx context.Context, f Filter, by Field, zone *time.Location) (all []*tally, err error) {
	var key, value string
	var activeAt int64
	var use modelUse
	columns, fields := `c.key, c.active_at, `+modelUseColumns, append([]any{&key, &activeAt}, use.fields()...)
	if by == ByModel || by == ByAgent || by == ByProject {
		columns, fields = columns+", c."+string(by), append(fields, &value)
	}
	var p params
	query := `SELECT ` + columns + ` FROM ` + f.table() + ` WHERE ` + f.where(&p)
	models := map[string]string{} // one copy of each name stays in the processor's cache
	err = eachRow(ctx, s.reader, query, p, func(rows *sql.Rows) error {
		err := rows.Scan(fields...)
		use.model = cmp.Or(models[use.model], use.model)
		models[use.model] = use.model
		all = append(all, &tally{standing: standing{key: fixed(key)}, value: value, day: dayOf(time.UnixMilli(activeAt).In(zone)), use: use})
		return err
	})
	return all, err
}

// table spares a look at each session's run, where the filter asks nothing of it.
func (f Filter) table() string {
	if reflect.DeepEqual(f, f.withoutRuns()) {
		return "sessions c"
	}
	return "canonical c"
}

// standings returns those of all scored sessions. Of several with one key, the
// last counts: only a deep run can make the canonical score differ from the deterministic one.
func (s *Store) standings(ctx context.Context) (all []standing, err error) {
	var key string
	row := standing{mode: scored.Deterministic}
	read := func(query string, fields ...any) error {
		return eachRow(ctx, s.reader, query, nil, func(rows *sql.Rows) error {
			err := rows.Scan(fields...)
			row.key = fixed(key)
			all = append(all, row)
			return err
		})
	}
	if err := read(`SELECT session_key, score, band FROM runs WHERE run_mode = 'deterministic'`, &key, &row.score, &row.band); err != nil {
		return nil, err
	}
	err = read(`
		SELECT c.key, c.score, c.band, deep.run_mode FROM runs deep CROSS JOIN canonical c
		WHERE deep.run_mode <> 'deterministic' AND c.key = deep.session_key AND c.revision = deep.revision
		ORDER BY deep.run_mode = 'deep_success', deep.run_mode = 'deep_failed'`,
		&key, &row.score, &row.band, &row.mode)
	return all, err
}

// subagentUse returns what subagents used, by the key of their parent. Of
// several sessions with that id, the parent is the one closest in time.
func (s *Store) subagentUse(ctx context.Context) (map[string][]modelUse, error) {
	uses := map[string][]modelUse{}
	var key, last, parent string
	var use modelUse
	fields := append([]any{&key, &parent}, use.fields()...)
	return uses, eachRow(ctx, s.reader, `
		SELECT c.key, parent.key, `+modelUseColumns+` FROM sessions c CROSS JOIN sessions parent
		WHERE c.parent_id > '' AND substr(parent.id, 1, 8) = substr(c.parent_id, 1, 8) AND parent.id = c.parent_id AND parent.agent = c.agent
		ORDER BY c.parent_id, c.key, abs(parent.active_at - c.active_at), parent.key`,
		nil, func(rows *sql.Rows) error {
			err := rows.Scan(fields...)
			if key != last {
				uses[parent], last = append(uses[parent], use), key
			}
			return err
		})
}
