package hermes

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
	"github.com/vitals/vitals/pipeline/formats/internal/sqlitefile"
)

// A PulseRow is a rated row of the table that the plugin Pulse adds to state.db.
type PulseRow struct {
	// SessionID is the one that the reader gives the session, which is not the
	// row's own after a compaction.
	SessionID string
	// RunAt and Score are of Pulse's last analysis.
	RunAt time.Time
	Score float64
	// Useful and Solved are nil where nobody has answered.
	Useful, Solved *bool
}

// ReadPulseRows returns none where Pulse has never run. It leaves alone the
// table's findings, which are not redacted.
func ReadPulseRows(ctx context.Context, path string) (rated []PulseRow, err error) {
	db, err := open(ctx, path)
	if errors.Is(err, logfile.ErrUnknownFormat) {
		return nil, errors.New("not a state.db of Hermes")
	} else if err != nil {
		return nil, withHint(err)
	}
	defer db.Close()

	const table = "pulse_results"
	var name string
	err = sqlitefile.EachRow(ctx, db, `SELECT c.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE t.type = 'table' AND t.rootpage > 0 AND t.name = ?`,
		[]any{table}, []any{&name}, func() { db.schema[table+"."+name] = true })
	if err != nil || name == "" {
		return nil, withHint(err)
	}
	chains, err := db.chains(ctx)
	if err != nil {
		return nil, withHint(err)
	}
	firstIDs := map[string]string{}
	for _, c := range chains {
		for _, id := range c.ids {
			firstIDs[id] = c.ids[0]
		}
	}

	var row PulseRow
	var useful, solved string // as text, where NULL is not 0
	query, targets := db.selection(table, []column{
		{"session_id", &row.SessionID}, {"run_at", &row.RunAt}, {"overall_score", &row.Score}, {"feedback_rating", &useful}, {"outcome_rating", &solved},
	})
	err = sqlitefile.EachRow(ctx, db, query, nil, targets, func() {
		row.SessionID = cmp.Or(firstIDs[row.SessionID], row.SessionID)
		if row.Useful, row.Solved = answerOf(useful, "-1"), answerOf(solved, "0"); row.Useful != nil || row.Solved != nil {
			rated = append(rated, row)
		}
	})
	return rated, withHint(cmp.Or(db.CheckUnchanged(), err))
}

// answerOf is told how no is spelt, which differs between the two columns.
func answerOf(value, no string) *bool {
	if value != "1" && value != no {
		return nil
	}
	return new(value == "1")
}
