package store

import (
	"cmp"
	"context"
	"database/sql"
	"reflect"
	"time"

	"github.com/vitals/vitals/internal/scored"
)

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
