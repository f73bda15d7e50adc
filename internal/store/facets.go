package store

import (
	"context"
	"database/sql"
	"slices"
	"strings"

	"github.com/vitals/vitals/scoring/session"
)

const (
	toolFacet = "tool"
	tagFacet  = "tag"
	// PostgreSQL refuses to index a very long text.
	maxIndexedBytes = 200
)

func indexable(text string) string {
	return strings.ToValidUTF8(text[:min(len(text), maxIndexedBytes)], "")
}

func toolsOf(s *session.Session) []string {
	var tools []string
	for i := range s.Events {
		if e := &s.Events[i]; e.Tool != "" && !e.Inherited {
			tools = append(tools, e.Tool)
		}
	}
	slices.Sort(tools)
	tools = slices.Clone(slices.Compact(tools))
	for i := range tools {
		tools[i] = strings.Clone(indexable(tools[i]))
	}
	return tools
}

func addFacets(ctx context.Context, tx batchTx, key, kind string, values []string) error {
	for _, value := range values {
		_, err := tx.ExecContext(ctx, `INSERT INTO facets (session_key, kind, value) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, key, kind, indexable(value))
		if err != nil {
			return err
		}
	}
	return nil
}

func clearFacets(ctx context.Context, tx batchTx, key, kind string) error {
	_, err := tx.ExecContext(ctx, `DELETE FROM facets WHERE session_key = $1 AND kind = $2`, key, kind)
	return err
}

func replaceTools(ctx context.Context, tx batchTx, key string, tools []string) error {
	if err := clearFacets(ctx, tx, key, toolFacet); err != nil {
		return err
	}
	return addFacets(ctx, tx, key, toolFacet, tools)
}

// facetMembers returns the keys of each value's sessions, joined by commas,
// which is much faster than a row for each.
func (s *Store) facetMembers(ctx context.Context, kind string) (map[string]string, error) {
	members := map[string]string{}
	err := eachRow(ctx, s.reader, `SELECT value, string_agg(session_key, ',') FROM facets WHERE kind = $1 GROUP BY value`,
		[]any{kind}, func(rows *sql.Rows) error {
			var value, keys string
			err := rows.Scan(&value, &keys)
			members[value] = keys
			return err
		})
	return members, err
}
