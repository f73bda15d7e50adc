package store

import (
	"context"
	"database/sql"
	"fmt"
	"slices"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/scoring"
)

const overviewRows = 5

// An Overview says how the stored sessions stand.
type Overview struct {
	Sessions int                  `json:"sessions"`
	Bands    map[scoring.Band]int `json:"bands"`
	// Worst has the lowest-scoring sessions that have any finding.
	Worst    []scored.Session `json:"worst"`
	Problems []SignalCount    `json:"problems"`
}

// A SignalCount says in how many sessions a signal found more than weak evidence.
type SignalCount struct {
	Signal   string `json:"signal"`
	Sessions int    `json:"sessions"`
}

// Overview sums up the sessions that f selects.
func (s *Store) Overview(ctx context.Context, f Filter) (o *Overview, err error) {
	o = &Overview{Bands: map[scoring.Band]int{}}
	if err := s.countBands(ctx, f, o); err != nil {
		return nil, fmt.Errorf("count sessions: %w", err)
	}
	if err := s.countProblems(ctx, f, o); err != nil {
		return nil, fmt.Errorf("count findings: %w", err)
	}
	o.Worst, err = s.Sessions(ctx, Query{Filter: f, Order: ByScore, Limit: overviewRows})
	o.Worst = slices.DeleteFunc(o.Worst, func(session scored.Session) bool { return len(session.Findings) == 0 })
	return o, err
}

func (s *Store) countBands(ctx context.Context, f Filter, o *Overview) error {
	for _, band := range scoring.Bands() {
		o.Bands[band] = 0
	}
	var p params
	query := `SELECT c.band, count(*) FROM canonical c WHERE ` + f.where(&p) + ` GROUP BY c.band`
	return eachRow(ctx, s.reader, query, p, func(rows *sql.Rows) error {
		var band scoring.Band
		var count int
		err := rows.Scan(&band, &count)
		o.Bands[band], o.Sessions = count, o.Sessions+count
		return err
	})
}

func (s *Store) countProblems(ctx context.Context, f Filter, o *Overview) error {
	var p params
	query := `
		SELECT f.signal, count(*) FROM findings f
		JOIN canonical c ON c.key = f.session_key AND c.run_mode = f.run_mode
		WHERE ` + isProblem + ` AND NOT f.weak AND ` + f.where(&p) + `
		GROUP BY f.signal ORDER BY 2 DESC, f.signal LIMIT ` + p.add(overviewRows)
	return eachRow(ctx, s.reader, query, p, func(rows *sql.Rows) error {
		var count SignalCount
		err := rows.Scan(&count.Signal, &count.Sessions)
		o.Problems = append(o.Problems, count)
		return err
	})
}
